//! BIU.
