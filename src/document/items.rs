//! Gives the pieces that were found their ids and their final text.

use super::{lift::Found, wording};
use crate::model::item::{Item, ItemId, ItemKind, Priority, Remedy};
use crate::text::{clean, clip, secrets};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

fn safe(text: &str) -> String {
    secrets::mask(&clean::one_line(text)).into_owned()
}

fn text_key(found: &Found, normalised: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (normalised, crate::text::words(&found.topic)).hash(&mut hasher);
    for part in &found.piece.parts {
        crate::text::words(part.trim_end_matches(" (done)")).hash(&mut hasher);
    }
    hasher.finish()
}

fn item(handoff_id: &str, found: &Found, normalised: &str) -> Item {
    let head = &found.piece.head;
    let mut text = found.topic.clone();
    clip::append(&mut text, &found.piece.text(), ": ");
    let solved = matches!(found.kind, ItemKind::Problem | ItemKind::Deviation);
    let (text, solution) =
        if solved { wording::split_solution(&text) } else { (text.as_str(), "") };
    let code = if solved {
        secrets::mask(&clean::printable(&found.piece.code)).into_owned()
    } else {
        String::new()
    };
    let remedy = Remedy { text: safe(solution), code };
    Item {
        id: ItemId::new(handoff_id, normalised),
        text_key: text_key(found, normalised),
        kind: found.kind,
        listed_as: found.listed_as,
        line: head.line,
        text: safe(text).into(),
        remedy: (remedy != Remedy::default()).then(|| Box::new(remedy)),
        priority: head.priority.unwrap_or(Priority::Medium),
        tick: head.tick,
        pinned: head.pinned,
    }
}

pub fn finish(handoff_id: &str, found: Vec<Found>) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::with_capacity(found.len());
    let mut taken: FxHashMap<ItemId, usize> = FxHashMap::default();
    for found in found {
        let normalised = found.piece.head.normalised();
        let mut item = item(handoff_id, &found, &normalised);
        // Two items that open alike but go on differently need two ids.
        if taken.get(&item.id).is_some_and(|&first| items[first].twin_key() != item.twin_key()) {
            let rest = crate::text::words(&format!(
                "{} {}",
                found.topic,
                found.piece.parts.join(" ").replace(" (done)", "")
            ));
            item.id = ItemId::new(handoff_id, &format!("{normalised}\n{}\n{rest}", found.kind));
        }
        if let Some(first) = taken.get(&item.id).map(|&at| &mut items[at]) {
            first.tick = first.tick.or(item.tick);
            first.pinned |= item.pinned;
        } else {
            taken.insert(item.id, items.len());
            items.push(item);
        }
    }
    items
}
