//! The manual is true: its walks can be followed, and its links lead somewhere.

mod links;
mod walks;
