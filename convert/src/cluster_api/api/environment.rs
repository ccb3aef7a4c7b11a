//! A static pod's variables, as Kubernetes' core API spells them.

use super::Sensitive;
use super::record::settings;

settings! {
    /// A variable of a static pod.
    pub struct EnvVar {
        /// Its value, unless it comes from elsewhere.
        value: Sensitive,
        /// Where its value comes from.
        value_from: Option<EnvVarSource>,
    } required {
        /// Its name.
        name: String,
    }

    /// Where a variable's value comes from: one of these.
    pub struct EnvVarSource {
        /// A field of the pod.
        field_ref: Option<FieldRef>,
        /// A request or limit of a container.
        resource_field_ref: Option<ResourceFieldRef>,
        /// A ConfigMap.
        config_map_key_ref: Option<KeyRef>,
        /// A Secret.
        secret_key_ref: Option<KeyRef>,
        /// A file of variables.
        file_key_ref: Option<FileKeyRef>,
    }

    /// A field of the pod.
    pub struct FieldRef {
        /// The version that the path is written for.
        api_version: String,
    } required {
        /// The field, such as `status.podIP`.
        field_path: String,
    }

    /// A request or limit of a container.
    pub struct ResourceFieldRef {
        /// The container.
        container_name: String,
        /// The unit, as a number or as text such as `1Mi`.
        divisor: Option<serde_json::Value>,
    } required {
        /// Which, such as `limits.memory`.
        resource: String,
    }

    /// One value of a ConfigMap or Secret.
    pub struct KeyRef {
        /// The object.
        name: String,
        /// Whether it may be missing.
        optional: Option<bool>,
    } required {
        /// The key in its data.
        key: String,
    }

    /// One value of a file of variables.
    pub struct FileKeyRef {
        /// Whether it may be missing.
        optional: Option<bool>,
    } required {
        /// The volume that has the file.
        volume_name: String,
        /// The file within it.
        path: String,
        /// The variable in the file.
        key: String,
    }
}
