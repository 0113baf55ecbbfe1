//! Pinot formats that more than one view reads.
