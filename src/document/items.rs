//! Gives the pieces that were found their ids and their final text.

use super::{lift::Found, wording};
use crate::model::item::{Item, ItemId, ItemKind, Priority, Remedy, Tick};
use crate::text::{clean, clip, secrets};
use rustc_hash::FxHashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

fn safe(text: &str) -> String {
    secrets::mask(&clean::one_line(text)).into_owned()
}

/// Items are twins when kind and text agree. A ticked line under Done is a twin of the step that
/// it repeats, so that it closes it.
fn twin_key(found: &Found, normalised: &str) -> u64 {
    let ticked_off = found.kind == ItemKind::Done && found.piece.head.tick == Some(Tick::Checked);
    let family = if found.kind.is_work() || ticked_off { ItemKind::Next } else { found.kind };
    let mut hasher = DefaultHasher::new();
    (family, normalised, crate::text::words(&found.topic)).hash(&mut hasher);
    for part in &found.piece.parts {
        crate::text::words(part.trim_end_matches(" (done)")).hash(&mut hasher);
    }
    hasher.finish()
}

pub fn finish(handoff_id: &str, found: Vec<Found>) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::with_capacity(found.len());
    let mut taken: FxHashMap<ItemId, usize> = FxHashMap::default();
    for found in found {
        let head = &found.piece.head;
        let normalised = head.normalised();
        let twin_key = twin_key(&found, &normalised);
        let mut text = found.topic.clone();
        clip::append(&mut text, &found.piece.text(), ": ");
        let mut id = ItemId::new(handoff_id, &normalised);
        // Two items that open alike but go on differently need two ids.
        if taken.get(&id).is_some_and(|&first| items[first].twin_key != twin_key) {
            let rest = crate::text::words(&format!(
                "{} {}",
                found.topic,
                found.piece.parts.join(" ").replace(" (done)", "")
            ));
            id = ItemId::new(handoff_id, &format!("{normalised}\n{}\n{rest}", found.kind));
        }
        if let Some(first) = taken.get(&id).map(|&at| &mut items[at]) {
            first.tick = first.tick.or(head.tick);
            first.pinned |= head.pinned;
            continue;
        }
        let solved = matches!(found.kind, ItemKind::Problem | ItemKind::Deviation);
        let (text, solution) =
            if solved { wording::split_solution(&text) } else { (text.as_str(), "") };
        let code = if solved {
            secrets::mask(&clean::printable(&found.piece.code)).into_owned()
        } else {
            String::new()
        };
        let remedy = Remedy { text: safe(solution), code };
        taken.insert(id, items.len());
        items.push(Item {
            id,
            twin_key,
            kind: found.kind,
            line: head.line,
            text: safe(text).into(),
            remedy: (remedy != Remedy::default()).then(|| Box::new(remedy)),
            priority: head.priority.unwrap_or(Priority::Medium),
            tick: head.tick,
            pinned: head.pinned,
        });
    }
    items
}
