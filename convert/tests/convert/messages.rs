//! What a finding tells someone who has made a usual mistake.
