//! Points on a spherical Earth.

use std::f64::consts::PI;
use std::fmt;

/// The IUGG mean radius. A sphere errs by at most 0.6%, far less than a phone does.
pub const RADIUS_M: f64 = 6_371_008.8;

/// A valid position in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatLon {
    lat: f64,
    lon: f64,
}

/// A coordinate or a length that no place on Earth has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfRange(pub(crate) &'static str);

impl fmt::Display for OutOfRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for OutOfRange {}

impl LatLon {
    pub fn new(lat: f64, lon: f64) -> Result<Self, OutOfRange> {
        if lat.abs() <= 90.0 && lon.abs() <= 180.0 {
            Ok(Self { lat, lon })
        } else {
            Err(OutOfRange("A position needs a latitude from -90 to 90 and a longitude from -180 to 180."))
        }
    }

    pub fn lat(self) -> f64 {
        self.lat
    }

    pub fn lon(self) -> f64 {
        self.lon
    }

    /// The distance along the ground.
    pub fn distance_m(self, other: Self) -> f64 {
        let (here, there) = (self.direction(), other.direction());
        let gap = [0, 1, 2].map(|axis| here[axis] - there[axis]);
        arc_m(RADIUS_M * dot(gap, gap).sqrt())
    }

    /// The end of a straight journey that sets out `bearing_rad` clockwise from north.
    pub fn moved(self, distance_m: f64, bearing_rad: f64) -> Result<Self, OutOfRange> {
        if !(distance_m.is_finite() && bearing_rad.is_finite()) {
            return Err(OutOfRange("A distance and a bearing must be finite numbers."));
        }
        let (up, [east, north]) = (self.direction(), self.compass());
        let (along, remaining) = (distance_m / RADIUS_M).sin_cos();
        let (eastward, northward) = bearing_rad.sin_cos();
        let heading = |axis: usize| east[axis] * eastward + north[axis] * northward;
        Ok(Self::towards([0, 1, 2].map(|axis| up[axis] * remaining + heading(axis) * along)))
    }

    /// The unit vectors that point east and north from here.
    pub(crate) fn compass(self) -> [[f64; 3]; 2] {
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        [[-sin_lon, cos_lon, 0.0], [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat]]
    }

    fn direction(self) -> [f64; 3] {
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]
    }

    fn towards([x, y, z]: [f64; 3]) -> Self {
        Self { lat: z.atan2(x.hypot(y)).to_degrees(), lon: y.atan2(x).to_degrees() }
    }
}

/// A position as three coordinates from the Earth's centre, in steps of 3 mm.
///
/// Distances and averages then need no trigonometry, and the poles and the 180th meridian are places like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub [i32; 3]);

impl Spot {
    /// The smallest round step at which the Earth's radius fits an `i32`.
    pub const STEP_M: f64 = 0.003;

    pub fn from_metres(metres: [f64; 3]) -> Self {
        Self(metres.map(|value| (value * Self::STEP_M.recip() + 0.5f64.copysign(value)) as i32))
    }

    pub fn metres(self) -> [f64; 3] {
        self.0.map(|steps| f64::from(steps) * Self::STEP_M)
    }

    /// The square of the straight line to `other`. Up to 50 km, that line is within 13 cm of the way along the ground.
    pub fn chord_m2(self, other: Self) -> f64 {
        let gap = [0, 1, 2].map(|axis| f64::from(self.0[axis]) - f64::from(other.0[axis]));
        dot(gap, gap) * (Self::STEP_M * Self::STEP_M)
    }

    pub fn chord_m(self, other: Self) -> f64 {
        self.chord_m2(other).sqrt()
    }
}

impl From<LatLon> for Spot {
    fn from(at: LatLon) -> Self {
        Self::from_metres(at.direction().map(|part| part * RADIUS_M))
    }
}

impl From<Spot> for LatLon {
    /// Rounds to seven decimals, about a centimetre, so that a lone fix reads back as it was sent.
    fn from(spot: Spot) -> Self {
        let Self { lat, lon } = Self::towards(spot.metres());
        Self { lat: (lat * 1e7).round() / 1e7, lon: (lon * 1e7).round() / 1e7 }
    }
}

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The way along the ground between two points that a straight line of `chord_m` joins.
pub fn arc_m(chord_m: f64) -> f64 {
    2.0 * RADIUS_M * (chord_m / (2.0 * RADIUS_M)).min(1.0).asin()
}

/// The straight line between two points that lie `arc_m` apart along the ground.
pub fn chord_m(arc_m: f64) -> f64 {
    2.0 * RADIUS_M * ((arc_m / RADIUS_M).min(PI) / 2.0).sin()
}
