//! exported
