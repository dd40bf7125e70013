//! Bardo's worlds in PostgreSQL, and the leases of the nodes that share them.
