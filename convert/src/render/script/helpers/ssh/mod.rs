//! What sshd reads.

helpers! {
    COPY_KEYS = "copy_keys";
}
