//! msMemScope.
