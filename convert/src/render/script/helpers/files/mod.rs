//! Files, directories and links.

helpers! {
    APPEND = "append";
    MAKE_PARENTS = "make_parents";
    MAKE_PRIVATE = "make_private";
    REFUSE_LINKS = "refuse_links";
    REMOVE_LINKS = "remove_links";
    VACATE = "vacate";
}
