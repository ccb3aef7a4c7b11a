//! The [code](crate::Details::code) of each kind of finding. A code keeps its name and its meaning.
//!
//! ```
//! use bootstrap_document::{Document, code};
//!
//! let findings = Document::json("{").unwrap_err();
//! assert_eq!(findings[0].code, code::SYNTAX);
//! ```

// Reading any format.

/// The input is not YAML or JSON.
pub const SYNTAX: &str = "syntax";
/// The input is not UTF-8.
pub const NOT_UTF8: &str = "not-utf8";
/// Nothing marks the format of the input.
pub const UNKNOWN_FORMAT: &str = "unknown-format";
/// The format is known, but cannot be read here.
pub const UNSUPPORTED_FORMAT: &str = "unsupported-format";
/// The marker names a version that cannot be read.
pub const UNKNOWN_VERSION: &str = "unknown-version";
/// The input or the output is past a stated limit.
pub const LIMIT_EXCEEDED: &str = "limit-exceeded";
/// Further findings were left out.
pub const TOO_MANY_FINDINGS: &str = "too-many-findings";
/// A key does not belong where it stands.
pub const UNKNOWN_KEY: &str = "unknown-key";
/// The caller does not let this input have the key.
pub const FORBIDDEN: &str = "forbidden";
/// A required key is absent.
pub const MISSING_KEY: &str = "missing-key";
/// A key is repeated.
pub const DUPLICATE_KEY: &str = "duplicate-key";
/// A value is of the wrong kind.
pub const WRONG_TYPE: &str = "wrong-type";
/// A value is not allowed.
pub const INVALID_VALUE: &str = "invalid-value";
/// An unquoted value means something else than it seems to.
pub const MISREAD_VALUE: &str = "misread-value";
/// `## template: jinja` is not the first line.
pub const MISPLACED_HEADER: &str = "misplaced-header";

// Layers, templates and patches.

/// Two layers set one thing differently.
pub const CONFLICT: &str = "conflict";
/// What is to be removed, replaced, followed or skipped does not exist.
pub const NOT_THERE: &str = "not-there";
/// A variable has no value.
pub const MISSING_VARIABLE: &str = "missing-variable";
/// A variable's value does not fit it.
pub const INVALID_VARIABLE: &str = "invalid-variable";
/// No input has this variable.
pub const UNKNOWN_VARIABLE: &str = "unknown-variable";
/// A template is malformed, fails, or is not expected.
pub const TEMPLATE: &str = "template";
/// An operation of a patch cannot be done.
pub const PATCH_FAILED: &str = "patch-failed";

// The model's rules.

/// Two entries have one path, name or number.
pub const DUPLICATE: &str = "duplicate";
/// Two settings rule each other out.
pub const CONTRADICTION: &str = "contradiction";
/// A path lies inside a file or link of the same machine.
pub const NOT_A_DIRECTORY: &str = "not-a-directory";
/// A file or link would replace a directory such as `/etc`.
pub const SYSTEM_DIRECTORY: &str = "system-directory";
/// A text lacks a placeholder that is declared for it.
pub const UNUSED_PLACEHOLDER: &str = "unused-placeholder";
/// Nothing starts a unit.
pub const NEVER_STARTS: &str = "never-starts";
/// A setting does nothing.
pub const NO_EFFECT: &str = "no-effect";
/// A password hash is none.
pub const NOT_A_HASH: &str = "not-a-hash";
/// An SSH key is cut short.
pub const INCOMPLETE_SSH_KEY: &str = "incomplete-ssh-key";

// Targets.

/// The target, or the reader, cannot do this.
pub const UNSUPPORTED: &str = "unsupported";
/// The system does not have the engine.
pub const WRONG_ENGINE: &str = "wrong-engine";
/// A template was filled in for another target.
pub const WRONG_TARGET: &str = "wrong-target";
/// The result depends on the system, and none is named.
pub const NEEDS_OS: &str = "needs-os";
/// The result depends on the platform, and none is named.
pub const NEEDS_PLATFORM: &str = "needs-platform";
/// A path or unit name is firstboot's own.
pub const RESERVED: &str = "reserved";
/// The system cannot write there.
pub const READ_ONLY: &str = "read-only";
/// Neither the machine nor the system has an account or a shell.
pub const NOT_ON_SYSTEM: &str = "not-on-system";
/// The user-data does not fit the platform.
pub const TOO_LARGE: &str = "too-large";
/// A command would wait for something that waits for it.
pub const DEADLOCK: &str = "deadlock";
/// Ignition does not remove the image's user.
pub const DEFAULT_USER_STAYS: &str = "default-user-stays";
/// A name may be the default user's on one system, and not on the other.
pub const DEFAULT_USER_DIFFERS: &str = "default-user-differs";
/// The tool that the input was written for does something else.
pub const DIFFERS_FROM_UPSTREAM: &str = "differs-from-upstream";
/// User-data is not what its receipt renders as.
pub const INVALID_RECEIPT: &str = "invalid-receipt";
/// User-data has the helpers of another release.
pub const STALE_RECEIPT: &str = "stale-receipt";
/// A receipt describes a system or platform of its own.
pub const CUSTOM_TARGET: &str = "custom-target";

// Cluster API.

/// It is not clear which object is meant.
pub const NEEDS_OBJECT: &str = "needs-object";
/// It is not clear what the machine is to become.
pub const NEEDS_ROLE: &str = "needs-role";
/// The Kubernetes version is not known.
pub const NEEDS_VERSION: &str = "needs-version";
/// The cluster's endpoint is not known.
pub const NEEDS_ENDPOINT: &str = "needs-endpoint";
/// There is no token to join with.
pub const NEEDS_TOKEN: &str = "needs-token";
/// There is no way to trust the cluster's CA.
pub const NEEDS_CA: &str = "needs-ca";
/// A Secret, or one of its keys, is not given.
pub const MISSING_SECRET: &str = "missing-secret";
/// One of the cluster's certificates is not given.
pub const MISSING_CERTIFICATE: &str = "missing-certificate";
/// A Secret holds no certificate.
pub const INVALID_CERTIFICATE: &str = "invalid-certificate";
/// Cluster API's infrastructure provider cannot take the bootstrap data, or needs a setting for it.
pub const INFRASTRUCTURE_PROVIDER: &str = "infrastructure-provider";

// Ignition's rules.

/// The spec is not one that can be read.
pub const UNSUPPORTED_VERSION: &str = "unsupported-version";
/// The config's spec lacks a value or field.
pub const NEEDS_NEWER_SPEC: &str = "needs-newer-spec";
/// Two entries have one path, name, device, source, number or label.
pub const DUPLICATE_ENTRY: &str = "duplicate-entry";
/// Two fields exclude each other.
pub const CONFLICTING_FIELDS: &str = "conflicting-fields";
/// A field needs a source, which is absent.
pub const SOURCE_REQUIRED: &str = "source-required";
/// A link has no target.
pub const TARGET_REQUIRED: &str = "target-required";
/// A field needs the filesystem's format, which is absent.
pub const FORMAT_REQUIRED: &str = "format-required";
/// An array has no devices.
pub const DEVICES_REQUIRED: &str = "devices-required";
/// A custom Clevis pin lacks its name or its config.
pub const CUSTOM_PIN_INCOMPLETE: &str = "custom-pin-incomplete";
/// A source that is not HTTP has headers.
pub const HEADERS_WITHOUT_HTTP: &str = "headers-without-http";
/// A path leads through a link of the same config.
pub const PATH_THROUGH_LINK: &str = "path-through-link";
/// A path is also that of a unit or drop-in.
pub const PATH_OF_UNIT: &str = "path-of-unit";
/// A hard link leads to a directory.
pub const HARD_LINK_TO_DIRECTORY: &str = "hard-link-to-directory";
/// A partition has neither a number nor a label.
pub const PARTITION_UNIDENTIFIED: &str = "partition-unidentified";
/// Two partitions overlap.
pub const PARTITIONS_OVERLAP: &str = "partitions-overlap";
/// A label is too long for its filesystem.
pub const LABEL_TOO_LONG: &str = "label-too-long";
/// The array's level has no spares.
pub const SPARES_UNSUPPORTED: &str = "spares-unsupported";
/// Ignition cannot parse a unit or drop-in.
pub const UNIT_SYNTAX: &str = "unit-syntax";
/// An inline child is damaged, too large, or differs from its hash.
pub const UNREADABLE_CONFIG: &str = "unreadable-config";
/// Only a later spec has this field.
pub const IGNORED_FIELD: &str = "ignored-field";
/// A key is right but for its case.
pub const KEY_CASE: &str = "key-case";
/// A null counts as no value.
pub const NULL_VALUE: &str = "null-value";
/// The spec has no setuid, setgid or sticky bit.
pub const SPECIAL_BITS_IGNORED: &str = "special-bits-ignored";
/// Enabling the unit does nothing.
pub const NO_INSTALL_SECTION: &str = "no-install-section";
/// A hard link has an owner.
pub const HARD_LINK_OWNER: &str = "hard-link-owner";
/// A filesystem is made over a disk's partitions.
pub const PARTITIONS_OVERWRITTEN: &str = "partitions-overwritten";
/// Wiping a disk's table also wipes its filesystem.
pub const IMPLICIT_WIPE: &str = "implicit-wipe";
/// `https` downloads go through an `http` proxy.
pub const INSECURE_PROXY: &str = "insecure-proxy";
/// An account has no name.
pub const NAME_MISSING: &str = "name-missing";
/// No content can match this hash.
pub const HASH_NOT_HEXADECIMAL: &str = "hash-not-hexadecimal";

// cloud-init's rules.

/// The first line names no format.
pub const MISSING_HEADER: &str = "missing-header";
/// A byte order mark hides the first line.
pub const BYTE_ORDER_MARK: &str = "byte-order-mark";
/// A module fails on a key without a value.
pub const EMPTY_VALUE: &str = "empty-value";
/// Two settings cannot go together.
pub const CONFLICTING_KEYS: &str = "conflicting-keys";
/// A file is written before its owner or its home exists.
pub const NEEDS_DEFER: &str = "needs-defer";
/// Only cloud-init's schema objects.
pub const SCHEMA_VIOLATION: &str = "schema-violation";
/// A spelling or form is an old one.
pub const DEPRECATED: &str = "deprecated";
/// cloud-init has no module of this name.
pub const UNKNOWN_MODULE: &str = "unknown-module";
/// A value has no effect.
pub const IGNORED_VALUE: &str = "ignored-value";
/// A file's path does not start with `/`.
pub const RELATIVE_PATH: &str = "relative-path";
/// A part says nothing.
pub const EMPTY_CONFIG: &str = "empty-config";
/// Jinja would fail, and the part be dropped.
pub const TEMPLATE_SYNTAX: &str = "template-syntax";
/// A template with statements cannot be read into the types.
pub const TEMPLATE_LOGIC: &str = "template-logic";
/// Only rendering could tell whether this is right.
pub const TEMPLATE_UNCHECKED: &str = "template-unchecked";
/// A part replaces a list or mapping of an earlier part.
pub const REPLACED_KEY: &str = "replaced-key";
/// The merge rules join values of different kinds.
pub const MERGE_FAILED: &str = "merge-failed";
/// The MIME envelope is broken.
pub const BAD_MIME: &str = "bad-mime";
/// The gzip data is broken or too large.
pub const BAD_GZIP: &str = "bad-gzip";
/// cloud-init's MIME parser would damage this text.
pub const DAMAGED_TEXT: &str = "damaged-text";
/// A script cannot be saved under its name.
pub const BAD_PART_NAME: &str = "bad-part-name";
/// A script does not start with `#!`.
pub const MISSING_INTERPRETER: &str = "missing-interpreter";
/// cloud-init has no handler for a part.
pub const UNHANDLED_PART: &str = "unhandled-part";
/// A part cannot be merged here.
pub const UNSUPPORTED_PART: &str = "unsupported-part";
