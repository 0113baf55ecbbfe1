//! Long runs of like boxes, each drawn as one path. A browser restyles every box that moves, which costs a slider its
//! frame; a path is one element.

use crate::figure::draw::Shape;

/// Fewer boxes than this keep their own elements, and with them their round corners.
const SHORTEST_RUN: usize = 12;

/// The shapes to paint, and the boxes that were joined, whose tips must now be found with [`box_at`].
pub fn join(shapes: Vec<Shape>) -> (Vec<Shape>, Vec<Shape>) {
    let is_plain_box = |shape: &Shape| {
        shape.tag == "rect" && shape.action.is_none() && shape.attributes.iter().all(|(name, _)| *name != "fill")
    };
    let runs = shapes.chunk_by(|left, right| is_plain_box(left) && is_plain_box(right) && left.class == right.class);
    let lengths: Vec<usize> = runs.map(<[Shape]>::len).collect();
    let (mut shapes, mut painted, mut joined) = (shapes.into_iter(), Vec::new(), Vec::new());
    for length in lengths {
        let run = shapes.by_ref().take(length);
        if length < SHORTEST_RUN {
            painted.extend(run);
            continue;
        }
        let first = joined.len();
        joined.extend(run);
        if joined[first].class != "strip" {
            painted.push(path_of(&joined[first..]));
        }
    }
    (painted, joined)
}

fn path_of(boxes: &[Shape]) -> Shape {
    let mut outline = String::new();
    for [x, y, width, height] in boxes.iter().map(bounds) {
        outline.extend(["M", x, " ", y, "h", width, "v", height, "h-", width, "z"]);
    }
    Shape { tag: "path", class: boxes[0].class.clone(), attributes: vec![("d", outline)], ..Shape::default() }
}

/// The topmost box with a tip at a point: its tip, and its left, top, width and height.
pub fn box_at(joined: &[Shape], (x, y): (f32, f32)) -> Option<(&str, [f32; 4])> {
    joined.iter().rev().filter(|shape| !shape.tip.is_empty()).find_map(|shape| {
        let area @ [left, top, width, height] = bounds(shape).map(|length| length.parse().unwrap_or(0.0));
        ((left..=left + width).contains(&x) && (top..=top + height).contains(&y)).then_some((shape.tip.as_str(), area))
    })
}

fn bounds(shape: &Shape) -> [&str; 4] {
    let value = |wanted| shape.attributes.iter().find(|(name, _)| *name == wanted).map_or("0", |(_, value)| value);
    ["x", "y", "width", "height"].map(value)
}
