//! APT, the package manager of Debian and Ubuntu.

use serde::de::IgnoredAny;

use crate::Map;
use crate::form::{Boolean, Worded};

record! {
    /// APT's sources and settings.
    pub struct Apt {
        /// Whether to leave the image's list of sources as it is.
        preserve_sources_list: Option<bool> as Option<Worded>,
        /// A template for the main list of sources, with `$MIRROR`, `$SECURITY` and `$RELEASE`.
        sources_list: Option<String> [secret],
        /// Suites to switch off, such as `backports`.
        disable_suites: Vec<String> [filled, unique],
        /// The main mirror, for each architecture.
        primary: Vec<AptMirror> [filled],
        /// The mirror for security updates. The default is the main one.
        security: Vec<AptMirror> [filled],
        /// Further sources, by the name of the file that each goes into.
        sources: Map<AptSource>,
        /// A regular expression for the sources that are handed to `add-apt-repository`.
        add_apt_repo_match: Option<String>,
        /// Input for `debconf-set-selections`, under any names.
        debconf_selections: Map<String> [filled, secret],
        /// Text for a file in apt.conf.d.
        conf: Option<String> [secret],
        /// The proxy for HTTP, like `http_proxy`.
        proxy: Option<String> [secret],
        /// The proxy for HTTP.
        http_proxy: Option<String> [secret],
        /// The proxy for HTTPS.
        https_proxy: Option<String> [secret],
        /// The proxy for FTP.
        ftp_proxy: Option<String> [secret],
    }
}

record! {
    /// A mirror of the distribution's archive.
    pub struct AptMirror(
        /// The architectures that it serves. `default` stands for all others.
        arches: Vec<String> [filled],
    ) {
        /// Its address.
        uri: Option<String> [secret],
        /// Addresses to try in order, if there is no `uri`.
        search: Vec<String> [filled, secret],
        /// Whether to look for a host named `DISTRIBUTION-mirror` in the local domain.
        search_dns: Option<bool>,
        /// Its signing key, in ASCII armour.
        key: Option<String> [secret],
        /// The id of a signing key to download.
        keyid: Option<String>,
        /// Where to download `keyid`.
        keyserver: Option<String>,
    }
}

record! {
    /// A further source of packages, or only a key.
    pub struct AptSource {
        /// A sources.list line, deb822 text or `ppa:` name. `$KEY_FILE` is the key's path.
        source: Option<String> [secret],
        /// The file's name, in place of the entry's.
        filename: Option<String>,
        /// Whether to add to the file rather than replace it. The default is true.
        append: Option<bool>,
        /// The signing key, in ASCII armour.
        key: Option<String> [secret],
        /// The id of a signing key to download.
        keyid: Option<String>,
        /// Where to download `keyid`.
        keyserver: Option<String>,
    }
}

union! {
    /// How many HTTP requests APT sends ahead.
    pub enum AptPipelining {
        /// As the distribution has it.
        Os = "os",;
        /// This many, from 0 to 5.
        Depth(u32),
        /// `false` sends none ahead.
        Enabled(bool as Boolean),
    } also {
        IgnoredAny [Old("use `os`") "none" | "unchanged"] => |_| Ok(AptPipelining::Os),
    }
}
