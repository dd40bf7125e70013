//! Signed Bardo gamemodes in OCI registries.
