//! Times Demitasse beside HotSpot.
