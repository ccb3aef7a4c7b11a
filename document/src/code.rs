//! The [code](crate::Details::code) of each kind of finding. A code keeps its name and its meaning.
//!
//! ```
//! use bootstrap_document::{Document, code};
//!
//! let findings = Document::json("{").unwrap_err();
//! assert_eq!(findings[0].code, code::SYNTAX);
//! ```

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $code:literal;)*) => {
        $($(#[$doc])* pub const $name: &str = $code;)*

        /// Every code.
        pub const ALL: &[&str] = &[$($name),*];
    };
}

codes! {
    // Reading any format.

    /// The input is not YAML or JSON.
    SYNTAX = "syntax";
    /// The input is not UTF-8.
    NOT_UTF8 = "not-utf8";
    /// Nothing marks the format of the input.
    UNKNOWN_FORMAT = "unknown-format";
    /// The format is known, but cannot be read here.
    UNSUPPORTED_FORMAT = "unsupported-format";
    /// The marker names a version that cannot be read.
    UNKNOWN_VERSION = "unknown-version";
    /// The input or the output is past a stated limit.
    LIMIT_EXCEEDED = "limit-exceeded";
    /// Further findings were left out.
    TOO_MANY_FINDINGS = "too-many-findings";
    /// A key does not belong where it stands.
    UNKNOWN_KEY = "unknown-key";
    /// The caller does not let this input have the key.
    FORBIDDEN = "forbidden";
    /// A required key is absent.
    MISSING_KEY = "missing-key";
    /// A key is repeated.
    DUPLICATE_KEY = "duplicate-key";
    /// A value is of the wrong kind.
    WRONG_TYPE = "wrong-type";
    /// A value is not allowed.
    INVALID_VALUE = "invalid-value";
    /// An unquoted value means something else than it seems to.
    MISREAD_VALUE = "misread-value";
    /// `## template: jinja` is not the first line.
    MISPLACED_HEADER = "misplaced-header";

    // Layers, templates and patches.

    /// Two layers set one thing differently.
    CONFLICT = "conflict";
    /// What is to be removed, replaced, followed or skipped does not exist.
    NOT_THERE = "not-there";
    /// A variable has no value.
    MISSING_VARIABLE = "missing-variable";
    /// A variable's value does not fit it.
    INVALID_VARIABLE = "invalid-variable";
    /// No input has this variable.
    UNKNOWN_VARIABLE = "unknown-variable";
    /// A template is malformed, fails, or is not expected.
    TEMPLATE = "template";
    /// An operation of a patch cannot be done.
    PATCH_FAILED = "patch-failed";

    // The model's rules.

    /// Two entries have one path, name or number.
    DUPLICATE = "duplicate";
    /// Two settings rule each other out.
    CONTRADICTION = "contradiction";
    /// A path lies inside a file or link of the same machine.
    NOT_A_DIRECTORY = "not-a-directory";
    /// A file or link would replace a directory such as `/etc`.
    SYSTEM_DIRECTORY = "system-directory";
    /// A text lacks a placeholder that is declared for it.
    UNUSED_PLACEHOLDER = "unused-placeholder";
    /// Nothing starts a unit.
    NEVER_STARTS = "never-starts";
    /// A setting does nothing.
    NO_EFFECT = "no-effect";
    /// A password hash is none.
    NOT_A_HASH = "not-a-hash";
    /// An SSH key is cut short.
    INCOMPLETE_SSH_KEY = "incomplete-ssh-key";

    // Targets.

    /// The target, or the reader, cannot do this.
    UNSUPPORTED = "unsupported";
    /// The system does not have the engine.
    WRONG_ENGINE = "wrong-engine";
    /// A template was filled in for another target.
    WRONG_TARGET = "wrong-target";
    /// The result depends on the system, and none is named.
    NEEDS_OS = "needs-os";
    /// The result depends on the platform, and none is named.
    NEEDS_PLATFORM = "needs-platform";
    /// A path or unit name is firstboot's own.
    RESERVED = "reserved";
    /// The system cannot write there.
    READ_ONLY = "read-only";
    /// Neither the machine nor the system has an account or a shell.
    NOT_ON_SYSTEM = "not-on-system";
    /// Ignition would download over a link that the initramfs does not have.
    INITRAMFS_NETWORK = "initramfs-network";
    /// The user-data does not fit the platform.
    TOO_LARGE = "too-large";
    /// A command would wait for something that waits for it.
    DEADLOCK = "deadlock";
    /// Ignition does not remove the image's user.
    DEFAULT_USER_STAYS = "default-user-stays";
    /// A name may be the default user's on one system, and not on the other.
    DEFAULT_USER_DIFFERS = "default-user-differs";
    /// The tool that the input was written for does something else.
    DIFFERS_FROM_UPSTREAM = "differs-from-upstream";
    /// User-data is not what its receipt renders as.
    INVALID_RECEIPT = "invalid-receipt";
    /// User-data has the helpers of another release.
    STALE_RECEIPT = "stale-receipt";
    /// A receipt describes a system or platform of its own.
    CUSTOM_TARGET = "custom-target";

    // Cluster API.

    /// It is not clear which object is meant.
    NEEDS_OBJECT = "needs-object";
    /// It is not clear what the machine is to become.
    NEEDS_ROLE = "needs-role";
    /// The Kubernetes version is not known.
    NEEDS_VERSION = "needs-version";
    /// The cluster's endpoint is not known.
    NEEDS_ENDPOINT = "needs-endpoint";
    /// There is no token to join with.
    NEEDS_TOKEN = "needs-token";
    /// There is no way to trust the cluster's CA.
    NEEDS_CA = "needs-ca";
    /// A Secret, or one of its keys, is not given.
    MISSING_SECRET = "missing-secret";
    /// One of the cluster's certificates is not given.
    MISSING_CERTIFICATE = "missing-certificate";
    /// A Secret holds no certificate.
    INVALID_CERTIFICATE = "invalid-certificate";
    /// Cluster API's infrastructure provider cannot take the bootstrap data, or needs a setting for it.
    INFRASTRUCTURE_PROVIDER = "infrastructure-provider";

    // Ignition's rules.

    /// The spec is not one that can be read.
    UNSUPPORTED_VERSION = "unsupported-version";
    /// The config's spec lacks a value or field.
    NEEDS_NEWER_SPEC = "needs-newer-spec";
    /// Two entries have one path, name, device, source, number or label.
    DUPLICATE_ENTRY = "duplicate-entry";
    /// Two fields exclude each other.
    CONFLICTING_FIELDS = "conflicting-fields";
    /// A field needs a source, which is absent.
    SOURCE_REQUIRED = "source-required";
    /// A link has no target.
    TARGET_REQUIRED = "target-required";
    /// A field needs the filesystem's format, which is absent.
    FORMAT_REQUIRED = "format-required";
    /// An array has no devices.
    DEVICES_REQUIRED = "devices-required";
    /// A custom Clevis pin lacks its name or its config.
    CUSTOM_PIN_INCOMPLETE = "custom-pin-incomplete";
    /// A source that is not HTTP has headers.
    HEADERS_WITHOUT_HTTP = "headers-without-http";
    /// A path leads through a link of the same config.
    PATH_THROUGH_LINK = "path-through-link";
    /// A path is also that of a unit or drop-in.
    PATH_OF_UNIT = "path-of-unit";
    /// A hard link leads to a directory.
    HARD_LINK_TO_DIRECTORY = "hard-link-to-directory";
    /// A partition has neither a number nor a label.
    PARTITION_UNIDENTIFIED = "partition-unidentified";
    /// Two partitions overlap.
    PARTITIONS_OVERLAP = "partitions-overlap";
    /// A label is too long for its filesystem.
    LABEL_TOO_LONG = "label-too-long";
    /// The array's level has no spares.
    SPARES_UNSUPPORTED = "spares-unsupported";
    /// Ignition or systemd cannot parse a unit or drop-in.
    UNIT_SYNTAX = "unit-syntax";
    /// An inline child is damaged, too large, or differs from its hash.
    UNREADABLE_CONFIG = "unreadable-config";
    /// Only a later spec has this field.
    IGNORED_FIELD = "ignored-field";
    /// A key is right but for its case.
    KEY_CASE = "key-case";
    /// A null counts as no value.
    NULL_VALUE = "null-value";
    /// The spec has no setuid, setgid or sticky bit.
    SPECIAL_BITS_IGNORED = "special-bits-ignored";
    /// Enabling the unit does nothing.
    NO_INSTALL_SECTION = "no-install-section";
    /// A hard link has an owner.
    HARD_LINK_OWNER = "hard-link-owner";
    /// A filesystem is made over a disk's partitions.
    PARTITIONS_OVERWRITTEN = "partitions-overwritten";
    /// Wiping a disk's table also wipes its filesystem.
    IMPLICIT_WIPE = "implicit-wipe";
    /// `https` downloads go through an `http` proxy.
    INSECURE_PROXY = "insecure-proxy";
    /// An account has no name.
    NAME_MISSING = "name-missing";
    /// No content can match this hash.
    HASH_NOT_HEXADECIMAL = "hash-not-hexadecimal";

    // cloud-init's rules.

    /// The first line names no format.
    MISSING_HEADER = "missing-header";
    /// A byte order mark hides the first line.
    BYTE_ORDER_MARK = "byte-order-mark";
    /// A module fails on a key without a value.
    EMPTY_VALUE = "empty-value";
    /// Two settings cannot go together.
    CONFLICTING_KEYS = "conflicting-keys";
    /// A file is written before its owner or its home exists.
    NEEDS_DEFER = "needs-defer";
    /// Only cloud-init's schema objects.
    SCHEMA_VIOLATION = "schema-violation";
    /// A spelling or form is an old one.
    DEPRECATED = "deprecated";
    /// cloud-init has no module of this name.
    UNKNOWN_MODULE = "unknown-module";
    /// A value has no effect.
    IGNORED_VALUE = "ignored-value";
    /// A file's path does not start with `/`.
    RELATIVE_PATH = "relative-path";
    /// A part says nothing.
    EMPTY_CONFIG = "empty-config";
    /// Jinja would fail, and the part be dropped.
    TEMPLATE_SYNTAX = "template-syntax";
    /// A template with statements cannot be read into the types.
    TEMPLATE_LOGIC = "template-logic";
    /// Only rendering could tell whether this is right.
    TEMPLATE_UNCHECKED = "template-unchecked";
    /// A part replaces a list or mapping of an earlier part.
    REPLACED_KEY = "replaced-key";
    /// The merge rules join values of different kinds.
    MERGE_FAILED = "merge-failed";
    /// The MIME envelope is broken.
    BAD_MIME = "bad-mime";
    /// The gzip data is broken or too large.
    BAD_GZIP = "bad-gzip";
    /// cloud-init's MIME parser would damage this text.
    DAMAGED_TEXT = "damaged-text";
    /// A script cannot be saved under its name.
    BAD_PART_NAME = "bad-part-name";
    /// A script does not start with `#!`.
    MISSING_INTERPRETER = "missing-interpreter";
    /// cloud-init has no handler for a part.
    UNHANDLED_PART = "unhandled-part";
    /// A part cannot be merged here.
    UNSUPPORTED_PART = "unsupported-part";

    // Mistakes in a valid machine.

    /// A section or key of a unit is unknown or misplaced.
    UNIT_KEY = "unit-key";
    /// systemd does not understand the value of a key.
    UNIT_VALUE = "unit-value";
    /// systemd refuses to load or start a unit.
    UNIT_REFUSED = "unit-refused";
    /// A `%` in a unit is no specifier, or is one by accident.
    UNIT_SPECIFIER = "unit-specifier";
    /// The name of a unit nearly matches another one.
    UNIT_NAME = "unit-name";
    /// Shell syntax stands where no shell reads it.
    NEEDS_SHELL = "needs-shell";
    /// Units are ordered after each other.
    ORDERING_CYCLE = "ordering-cycle";
    /// The shell cannot parse a script.
    SHELL_SYNTAX = "shell-syntax";
    /// A script needs bash, and is run by dash.
    BASHISM = "bashism";
    /// A text has the line ends of Windows, which its reader does not take.
    CRLF = "crlf";
    /// The `#!` line of a script is missing, late or wrong.
    SHEBANG = "shebang";
    /// A file is run, and has no execute bit.
    NOT_EXECUTABLE = "not-executable";
    /// A file is used before it is written.
    NOT_WRITTEN_YET = "not-written-yet";
    /// A command needs `HOME`, which is not set.
    HOME_UNSET = "home-unset";
    /// A command names kubeadm's file by the path that it has in the other format.
    KUBEADM_PATH = "kubeadm-path";
    /// The system lacks a program, and the machine does not install it.
    MISSING_PROGRAM = "missing-program";
    /// A file is for a program that the system does not run.
    MISSING_MANAGER = "missing-manager";
    /// A password is given, and stays locked by default.
    PASSWORD_LOCKED = "password-locked";
    /// sudo cannot parse a rule.
    SUDOERS_SYNTAX = "sudoers-syntax";
    /// sshd will not read a file of authorized keys.
    UNREAD_KEYS = "unread-keys";
    /// Keys or a password are given, and yet nobody can log in.
    NO_LOGIN = "no-login";
    /// A daemon passes over a file because of its name, mode, owner or form.
    IGNORED_FILE = "ignored-file";
    /// A setting of sshd loses to one that sshd reads earlier.
    SSHD_ORDER = "sshd-order";
    /// Jinja stands where cloud-init does not render it.
    JINJA_HEADER = "jinja-header";
    /// A name in Jinja cannot resolve.
    JINJA_NAME = "jinja-name";
}
