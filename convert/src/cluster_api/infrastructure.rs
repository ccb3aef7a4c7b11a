//! Which infrastructure provider an object belongs to, and how its settings have the bootstrap data delivered.

use bootstrap_document::{Document, Node, Value};
use serde::Serialize;

use super::related_objects::{at, text};
use crate::Engine;
use crate::target::Provider;

impl Provider {
    /// The provider of an infrastructure machine, machine pool or template of either, for data that `engine` is to
    /// read. Any other object has none.
    ///
    /// ```
    /// use bootstrap_convert::Engine;
    /// use bootstrap_convert::kubeadm::Provider;
    ///
    /// let machine = serde_json::json!({"kind": "AWSMachine", "spec": {"ignition": {"version": "3.4"}}});
    /// assert_eq!(Provider::of(&machine, Engine::Ignition), Some(Provider::AwsIgnition3));
    /// ```
    pub fn of(object: &impl Serialize, engine: Engine) -> Option<Self> {
        of_object(Document::of(object).ok()?.root(), engine)
    }
}

/// `object` may also be a reference, which has a kind and no settings.
pub(super) fn of_object(object: &Node<'_>, engine: Engine) -> Option<Provider> {
    let kind = text(object, "kind")?;
    let kind = kind.strip_suffix("Template").unwrap_or(kind);
    let pool = kind.strip_suffix("Pool");
    let spec = at(object, "spec.template.spec").or(object.get("spec"));
    Some(match pool.unwrap_or(kind).strip_suffix("Machine")? {
        // Cluster API's own Machine and MachinePool.
        "" => return None,
        "AWS" | "AWSManaged" => aws(spec, pool.is_some(), engine),
        "Docker" => Provider::Docker,
        "Dev" if spec.is_none_or(|it| at(it, "backend.inMemory").is_none()) => Provider::Docker,
        "Proxmox" => Provider::Proxmox,
        _ => Provider::Other,
    })
}

/// As `resolveUserData` in that provider's `awsmachine_controller.go` decides, and `launchtemplate.go` for a pool.
fn aws(spec: Option<&Node<'_>>, is_pool: bool, engine: Engine) -> Provider {
    let setting = |path| at(spec?, path).filter(|value| !value.is_null());
    let is = |path, wanted| {
        setting(path).is_some_and(|it| matches!(it.value, Value::Bool(it) if it == wanted))
    };
    if engine == Engine::CloudInit && setting("ignition").is_none() {
        // With `uncompressedUserData: false` the provider packs the data itself, and cloud-init unpacks only once.
        let is_direct =
            is("cloudInit.insecureSkipSecretsManager", true) && !is("uncompressedUserData", false);
        return if is_pool || is_direct { Provider::AwsUserData } else { Provider::Aws };
    }
    let is_stored = match setting("ignition.storageType").and_then(Node::as_str) {
        Some(storage) => storage != "UnencryptedUserData",
        None => !is_pool,
    };
    match setting("ignition.version") {
        _ if !is_stored => Provider::AwsUserData,
        Some(version) if version.key_text().starts_with('3') => Provider::AwsIgnition3,
        _ => Provider::Aws,
    }
}
