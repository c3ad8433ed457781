//! Finds what lies within a radius. Space is cut into cubes, so no place on the globe is a special case.

use foldhash::HashMap;

use crate::earth::Spot;

/// Cubes of 2¹⁶ steps, or 197 m: about the radius that is usually asked for.
const SHIFT: u32 = 16;

type Cube = [i16; 3];

fn cube_of(spot: Spot) -> Cube {
    spot.0.map(|steps| (steps >> SHIFT) as i16)
}

/// The point of `cube` that is nearest to `spot`.
fn nearest_in(cube: Cube, spot: Spot) -> Spot {
    Spot([0, 1, 2].map(|axis| {
        let low = i32::from(cube[axis]) << SHIFT;
        spot.0[axis].clamp(low, low | ((1 << SHIFT) - 1))
    }))
}

/// Where an item is kept. Its owner holds this, so that moving or removing one takes no search, even in a crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Berth {
    cube: Cube,
    index: u32,
}

impl Berth {
    pub fn covers(self, spot: Spot) -> bool {
        self.cube == cube_of(spot)
    }
}

pub struct Grid<T>(HashMap<Cube, Vec<T>>);

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T> Grid<T> {
    pub fn insert(&mut self, spot: Spot, item: T) -> Berth {
        let cube = cube_of(spot);
        // In the country most cubes hold one item, and a vector's first allocation would be for four.
        let items = self.0.entry(cube).or_insert_with(|| Vec::with_capacity(1));
        items.push(item);
        Berth { cube, index: items.len() as u32 - 1 }
    }

    pub fn get(&self, berth: Berth) -> &T {
        &self.0[&berth.cube][berth.index as usize]
    }

    pub fn get_mut(&mut self, berth: Berth) -> &mut T {
        &mut self.items_mut(berth.cube)[berth.index as usize]
    }

    /// Frees a berth, and returns the item that has taken it over, if one has.
    pub fn remove(&mut self, berth: Berth) -> Option<&T> {
        let items = self.items_mut(berth.cube);
        items.swap_remove(berth.index as usize);
        if items.is_empty() {
            self.0.remove(&berth.cube);
        } else if items.len() < items.capacity() / 4 {
            // A crowd that moves on must not leave its memory in every cube along the way.
            items.shrink_to(2 * items.len());
        }
        self.0.get(&berth.cube)?.get(berth.index as usize)
    }

    /// The contents of every cube that comes within a straight `reach_m` of `centre`.
    pub fn around(&self, centre: Spot, reach_m: f64) -> Vec<&[T]> {
        let corner = |side: f64| cube_of(Spot::from_metres(centre.metres().map(|metres| metres + side * reach_m)));
        let (low, high) = (corner(-1.0), corner(1.0));
        let [xs, ys, zs] = [0, 1, 2].map(|axis| low[axis]..=high[axis]);
        let in_reach = |cube: Cube| nearest_in(cube, centre).chord_m2(centre) <= reach_m * reach_m;
        let cubes = xs.len().saturating_mul(ys.len()).saturating_mul(zs.len());
        if cubes > self.0.len() {
            return self.0.iter().filter(|(cube, _)| in_reach(**cube)).map(|(_, items)| items.as_slice()).collect();
        }
        let mut found = Vec::with_capacity(cubes);
        for x in xs {
            for y in ys.clone() {
                let reached = zs.clone().map(|z| [x, y, z]).filter(|&cube| in_reach(cube));
                found.extend(reached.filter_map(|cube| self.0.get(&cube)).map(Vec::as_slice));
            }
        }
        found
    }

    fn items_mut(&mut self, cube: Cube) -> &mut Vec<T> {
        self.0.get_mut(&cube).expect("a berth names a cube that is in use")
    }
}
