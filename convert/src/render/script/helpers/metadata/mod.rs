//! Facts about the instance, in variables.

helpers! {
    ESCAPE = "escape";
    NEED = "need";
    NEED_PLAIN = "need_plain";
    QUERY = "query" needs ESCAPE;
    SAVE = "save" needs ESCAPE;
}
