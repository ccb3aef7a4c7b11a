//! Real Kubernetes clusters, formed from our bootstrap data.
