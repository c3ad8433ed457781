//! The convex hull of points in a plane.

/// The indices of the hull's corners, anticlockwise, by Andrew's monotone chain. Of equal points, one counts.
pub fn hull(points: &[[f64; 2]]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    // Adding zero turns -0.0 into 0.0, which total_cmp would tell apart.
    let compare = |a: usize, b: usize, axis: usize| (points[a][axis] + 0.0).total_cmp(&(points[b][axis] + 0.0));
    order.sort_by(|&a, &b| compare(a, b, 0).then_with(|| compare(a, b, 1)));
    order.dedup_by_key(|index| points[*index]);
    if order.len() < 3 {
        return order;
    }
    let mut corners = chain(points, order.iter().copied());
    corners.extend(chain(points, order.iter().rev().copied()));
    corners
}

/// One side of the hull, without its last corner, at which the other side starts.
fn chain(points: &[[f64; 2]], order: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut corners = Vec::with_capacity(points.len());
    for next in order {
        while matches!(corners[..], [.., a, b] if !turns_left(points[a], points[b], points[next])) {
            corners.pop();
        }
        corners.push(next);
    }
    corners.pop();
    corners
}

fn turns_left(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> bool {
    (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])
}
