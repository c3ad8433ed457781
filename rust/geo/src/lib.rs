//! Where phones are, judged from their noisy fixes, and which of them are near a place.
//!
//! A [`Fix`] is read from JSON (`json`) and added to its device's `track`, which keeps a `window` of recent fixes and
//! the state of the person's `motion`. The resulting [`Estimate`] goes into a `grid`, where [`Presence::near`] finds
//! it. Nothing here reads a clock, a file or a socket: times are arguments, in seconds since the epoch.

mod cache;
mod cells;
mod devices;
mod earth;
mod estimate;
mod fix;
mod grid;
mod hull;
mod id;
mod journal;
mod json;
mod lately;
mod motion;
mod points;
mod presence;
mod track;
mod window;

pub use cells::snap;
pub use earth::{LatLon, OutOfRange};
pub use estimate::Estimate;
pub use fix::{Activity, Fix, Reading};
pub use hull::hull;
pub use id::DeviceId;
pub use json::{BadBatch, MAX_BATCH};
pub use points::Points;
pub use presence::{Counts, Presence, Sighting};
