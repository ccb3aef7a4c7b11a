//! Remote content.

helpers! {
    DOWNLOAD = "download";
    VERIFY = "verify";
}
