//! Files of the author's that bear on the means by which a setting is made.
