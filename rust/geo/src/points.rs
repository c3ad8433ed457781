//! Points that stay where they are, such as places, and which of some of them are nearest.

use crate::earth::{LatLon, Spot, arc_m};

/// A point is known by its row: its place in the order given.
pub struct Points(Vec<Spot>);

impl FromIterator<LatLon> for Points {
    fn from_iter<I: IntoIterator<Item = LatLon>>(points: I) -> Self {
        Self(points.into_iter().map(Spot::from).collect())
    }
}

impl Points {
    /// Up to `limit` of `rows`, the nearest first and each once. Ties go by row. None if a row is not there.
    pub fn nearest(&self, rows: &[usize], to: LatLon, limit: usize) -> Option<Vec<usize>> {
        let here = Spot::from(to);
        // Positive floats are ordered as their bits are.
        let rank = |&row: &usize| Some((here.chord_m2(*self.0.get(row)?).to_bits(), row));
        let mut ranked = rows.iter().map(rank).collect::<Option<Vec<_>>>()?;
        ranked.sort_unstable();
        ranked.dedup();
        Some(ranked.into_iter().take(limit).map(|(_, row)| row).collect())
    }

    pub fn distance_m(&self, row: usize, to: LatLon) -> Option<f64> {
        Some(arc_m(self.0.get(row)?.chord_m(to.into())))
    }
}
