//! Files, directories and links.

helpers! {
    APPEND = "append" needs REFUSE_LINKS;
    REFUSE_LINKS = "refuse_links";
    VACATE = "vacate";
}
