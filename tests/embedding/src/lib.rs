//! Tests of the model inside a Kubernetes custom resource. They are a package of their own so that
//! nothing else has to build kube.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
