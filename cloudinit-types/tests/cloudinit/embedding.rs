//! The types inside someone else's, through other serde formats.

use cloudinit_types::{CloudConfig, UserEntry, WriteFile};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Pool {
    size: u32,
    boot: CloudConfig,
}

const POOL: &str = "
size: 3
boot:
  apt_update: true
  users: [default, {name: ops, groups: 'adm, wheel', favourite: tea}]
  write_files: [{path: /a, permissions: 0640, content: text}]
  runcmd: [echo hello, [sleep, 5]]
  vendor_extension: {depth: [1, 2.5, null]}
";

#[test]
fn the_types_go_through_serde_yaml_and_serde_json_with_unknown_keys_kept() {
    let mut pool: Pool = serde_yaml::from_str(POOL).unwrap();
    assert_eq!(pool.boot.package_update, Some(true));
    assert_eq!(pool.boot.write_files[0].permissions.unwrap().bits(), 0o640);
    let UserEntry::User(user) = &pool.boot.users.as_ref().unwrap()[1] else { panic!("{pool:?}") };
    assert_eq!(user.extra.get("favourite"), Some(&"tea".into()));
    pool.boot.write_files.push(WriteFile::binary("/b", &[255]));

    let yaml = serde_yaml::to_string(&pool).unwrap();
    assert!(yaml.contains("vendor_extension:") && yaml.contains("package_update: true"), "{yaml}");
    assert_eq!(serde_yaml::from_str::<Pool>(&yaml).unwrap(), pool);
    assert_eq!(serde_json::from_str::<Pool>(&serde_json::to_string(&pool).unwrap()).unwrap(), pool);
    assert_eq!(serde_json::from_value::<Pool>(serde_json::to_value(&pool).unwrap()).unwrap(), pool);
}

#[test]
#[cfg(feature = "schemars")]
fn the_json_schema_describes_keys_and_their_forms() {
    let schema = cloudinit_types::json_schema().to_value();
    let files = &schema["properties"]["write_files"];
    assert_eq!(files["items"]["required"], serde_json::json!(["path"]));
    assert_eq!(files["items"]["properties"]["permissions"]["type"], "string");
    assert_eq!(schema["properties"]["apt_update"]["deprecated"], true);
    assert_eq!(schema["additionalProperties"], false);
}
