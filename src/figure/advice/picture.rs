//! Where the time goes: from tables through columns to shapes, with what the ticked changes would remove.

use crate::Options;
use crate::advice::Ranking;
use crate::figure::{Block, Flow, Key, Paint, Ribbon, Section, Stock};
use crate::format::{percent, plural};
use crate::hashing::OrderedMap;
use crate::options::key;

/// Of tables, columns and shapes. The rest are one stock.
const MOST: [usize; 3] = [5, 8, 12];
const NOUNS: [&str; 3] = ["table", "column", "shape"];
const PAINTS: [Paint; 2] = [Paint::Good, Paint::Muted];

/// One sample's time: what would be removed, and what would stay.
type Parts = [f64; 2];

pub fn section(ranking: &Ranking, options: &Options) -> Section {
    let workload = &ranking.workload;
    let parts: Vec<Parts> = workload
        .samples
        .iter()
        .zip(&ranking.saved)
        .map(|(own, saved)| [saved.millis.max(0.0), own.amount.millis - saved.millis.max(0.0)])
        .collect();
    let paths: Vec<[String; 3]> = workload
        .samples
        .iter()
        .map(|own| {
            let shape = if own.is_drawn { String::new() } else { own.shape.to_string() };
            [own.table.clone(), own.column().to_owned(), shape]
        })
        .collect();
    // For each level, the place of each sample's stock. Stocks follow the order of their largest sample one level up.
    let (mut columns, mut places) = (Vec::new(), Vec::<Vec<usize>>::new());
    for level in 0..3 {
        let mut totals: OrderedMap<&str, (f64, usize)> = Default::default();
        for (at, path) in paths.iter().enumerate().filter(|(_, path)| !path[level].is_empty()) {
            totals.entry(&path[level]).or_insert((0.0, at)).0 += parts[at][0] + parts[at][1];
        }
        totals.sort_by(|_, left, _, right| right.0.total_cmp(&left.0));
        let others =
            if level == 2 { workload.shapes } else { totals.len() }.saturating_sub(MOST[level].min(totals.len()));
        totals.truncate(MOST[level]);
        totals.sort_by_cached_key(|_, (_, first)| places.last().map(|above| above[*first]));
        let own: Vec<usize> =
            paths.iter().map(|path| totals.get_index_of(&*path[level]).unwrap_or(totals.len())).collect();
        let mut sums = vec![[0.0; 2]; own.iter().max().map_or(0, |last| last + 1)];
        for (place, parts) in own.iter().zip(&parts) {
            sums[*place] = [sums[*place][0] + parts[0], sums[*place][1] + parts[1]];
        }
        let rest = if others > 0 {
            plural(others, &format!("other {}", NOUNS[level]))
        } else {
            format!("no {}", NOUNS[level])
        };
        let stock = |(place, sum): (usize, &Parts)| {
            let name = totals.get_index(place).map(|(name, _)| *name);
            let shape =
                name.filter(|_| level == 2).and_then(|name| workload.log.shapes.get(name.parse::<usize>().ok()?));
            let (share, removed) =
                (percent((sum[0] + sum[1]) / workload.total.millis), percent(sum[0] / (sum[0] + sum[1])));
            let narrowing = |name| {
                Options::new()
                    .with(key::PLAN_LOG_SHAPE, if options.get(key::PLAN_LOG_SHAPE) == Some(name) { "" } else { name })
            };
            Stock {
                label: shape
                    .map(|shape| super::gist(shape))
                    .or(name.map(str::to_owned))
                    .unwrap_or_else(|| rest.clone()),
                detail: shape.map_or(String::new(), |shape| crate::format::clip(shape, 300) + "\n")
                    + &format!("The ticked changes would remove {removed} of its time."),
                value: share,
                parts: sum.iter().copied().zip(PAINTS).collect(),
                action: shape.and(name).map(narrowing),
                ..Stock::default()
            }
        };
        columns
            .push((["Table", "Main column", "Shape"][level].to_owned(), sums.iter().enumerate().map(stock).collect()));
        places.push(own);
    }
    let mut ribbons = std::collections::BTreeMap::<_, f64>::new();
    for (column, pair) in places.windows(2).enumerate() {
        for (at, parts) in parts.iter().enumerate() {
            (0..2)
                .for_each(|part| *ribbons.entry((column, part, pair[0][at], pair[1][at])).or_default() += parts[part]);
        }
    }
    let ribbon = |((column, part, from, to), weight): ((usize, usize, usize, usize), f64)| Ribbon {
        column,
        from,
        to,
        weight,
        paint: PAINTS[part],
        is_broken: false,
    };
    let legend = vec![Key::new(PAINTS[0], "removed by the ticked changes (estimate)"), Key::new(PAINTS[1], "stays")];
    let flow = Flow { columns, ribbons: ribbons.into_iter().map(ribbon).collect(), legend };
    Section::new("Where the time goes")
        .caption("Shares of all the time in the log. Click a shape to keep only its queries in the tables below.")
        .with(Block::Table(flow.into_table("Where the time goes")))
}
