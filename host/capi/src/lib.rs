//! Bardo's C ABI.
