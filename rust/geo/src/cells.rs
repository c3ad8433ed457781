//! Fixed, roughly square cells of the map, which stand in for exact positions.

use std::f64::consts::PI;

use crate::earth::{LatLon, OutOfRange, RADIUS_M};
use crate::lately::Lately;

/// The globe is cut into rows of one height, and each row into as many cells as its length holds.
struct Cell {
    row: u32,
    rows: f64,
    column: u32,
    columns: f64,
}

impl Cell {
    fn holding(at: LatLon, cell_m: f64) -> Self {
        let rows = (PI * RADIUS_M / cell_m).ceil();
        let row = (((at.lat() + 90.0) / 180.0 * rows) as u32).min(rows as u32 - 1);
        let columns = (2.0 * rows * ((f64::from(row) + 0.5) / rows * PI).sin()).ceil();
        // Every longitude names the same pole, and 180 is the same meridian as -180.
        let turn = if at.lat().abs() == 90.0 || at.lon() == 180.0 { 0.0 } else { (at.lon() + 180.0) / 360.0 };
        let column = ((turn * columns) as u32).min(columns as u32 - 1);
        Self { row, rows, column, columns }
    }
}

/// The centre of the cell, about `cell_m` wide, that holds `at`.
pub fn snap(at: LatLon, cell_m: f64) -> Result<LatLon, OutOfRange> {
    if !(1.0..=RADIUS_M).contains(&cell_m) {
        return Err(OutOfRange("A cell must be at least a metre wide, and no wider than the Earth's radius."));
    }
    let Cell { row, rows, column, columns } = Cell::holding(at, cell_m);
    LatLon::new((f64::from(row) + 0.5) / rows * 180.0 - 90.0, (f64::from(column) + 0.5) / columns * 360.0 - 180.0)
}

/// The cells that anyone has reported from lately, with the day and nothing else.
#[derive(Default)]
pub struct Frequented(Lately<(u32, u32)>);

impl Frequented {
    /// Wide enough to hold many homes.
    pub const CELL_M: f64 = 500.0;
    /// Covers a weekly routine, so that a weekend away changes nothing.
    const DAYS: f64 = 7.0;

    pub fn mark(&mut self, at: LatLon, now: f64) {
        self.0.note(Self::key(at), Self::day(now));
    }

    pub fn holds(&self, at: LatLon, now: f64) -> bool {
        self.0.since(&Self::key(at), Self::day(now) - Self::DAYS)
    }

    pub fn sweep(&mut self, steps: usize, now: f64) {
        self.0.sweep(steps, Self::day(now) - Self::DAYS);
    }

    fn key(at: LatLon) -> (u32, u32) {
        let cell = Cell::holding(at, Self::CELL_M);
        (cell.row, cell.column)
    }

    fn day(time: f64) -> f64 {
        (time / 86_400.0).floor()
    }
}
