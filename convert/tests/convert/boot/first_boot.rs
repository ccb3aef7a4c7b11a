//! What the first boot reads under Ignition counts on cloud-init's first boot too.
