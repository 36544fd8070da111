//! Walks the sections of a document and picks out the pieces that are items.

use super::inherited::{self, Inherited};
use super::marks::{self, Marked};
use super::piece::{Piece, split_bullet, statements, unnumbered};
use super::repeats::{Said, repeats};
use super::units;
use super::wording::{self, Field};
use crate::document::headings::roles::{self, Roles};
use crate::document::markdown::blocks::{Block, Line};
use crate::document::{headings::naming, sections::Section};
use crate::model::{ItemKind, Mark, Role, Tick};
use crate::text::{self, clip};

/// A piece that is an item.
pub struct Found {
    pub piece: Piece,
    pub kind: ItemKind,
    /// The kind of work that its heading names, if it is not that.
    pub listed_as: Option<ItemKind>,
    /// The sub-heading or lead-in without which a short bullet would be a fragment.
    pub topic: String,
    /// Whether the topic is part of its text, and so of what makes it the twin of another.
    pub is_fragment: bool,
    pub warns: bool,
}

pub struct Extractor<'a> {
    roles: &'a Roles,
    /// In a task an empty checkbox is part of the assignment, not something left over.
    is_delegated: bool,
    /// A milestone's overview quotes its sources, so a label there does not make an item.
    quotes_sources: bool,
    pub found: Vec<Found>,
    /// Notes from sections that only hint at steps. Any other reading of the same line wins.
    pub hinted: Vec<Found>,
    /// Lines such as `None - carry on`, which are items only if a record names them.
    pub denials: Vec<Found>,
    pub marks: Vec<Mark>,
    /// Every section, with its role and whether its own heading names that.
    pub sections: Vec<(&'a Section, Role, bool)>,
    /// Whether a field such as `Solution:` would belong to the last item found.
    attachable: bool,
}

impl<'a> Extractor<'a> {
    pub fn new(roles: &'a Roles, is_delegated: bool, quotes_sources: bool) -> Self {
        Self {
            roles,
            is_delegated,
            quotes_sources,
            found: Vec::new(),
            hinted: Vec::new(),
            denials: Vec::new(),
            marks: Vec::new(),
            sections: Vec::new(),
            attachable: false,
        }
    }

    /// Reads a whole document. `title` is the line of its title, which names no role.
    pub fn document(&mut self, root: &'a Section, title: Option<u32>, role: Role) {
        self.blocks(&root.blocks, &Inherited::new(role));
        self.sections.push((root, role, false));
        for section in &root.children {
            if Some(section.heading.number) == title {
                self.document(section, None, role);
            } else {
                self.section(section, &Inherited::new(role));
            }
        }
    }

    /// The entries of a front-matter list, but for those that the body says again.
    pub fn entries(&mut self, entries: &[(u32, String)], role: Role) {
        let said: Vec<Said> = self
            .found
            .iter()
            .filter(|found| Some(found.kind) == role.kind())
            .map(|found| Said::new(&found.piece))
            .collect();
        for (line, entry) in entries.iter().filter(|(_, entry)| !repeats(entry, &said)) {
            self.attachable = false;
            let line =
                Line { number: *line, text: text::clean::one_line(entry), ..Line::default() };
            self.offer(Piece::new(&line), &Inherited::new(role));
        }
    }

    fn section(&mut self, section: &'a Section, outer: &Inherited) {
        let heading = section.heading.plain();
        let field = Field::named(heading.trim_end_matches([':', '：']));
        let solves = field == Some(Field::Solution)
            && self.attachable
            && self.found.last().is_some_and(|last| last.kind == ItemKind::Problem);
        if let Some(last) = self.found.last_mut().filter(|_| solves) {
            return units::absorb(&mut last.piece, section, true);
        }
        let named = naming::role(self.roles, section, &heading, outer.role);
        let role = named.unwrap_or(outer.role);
        if !self.is_delegated && naming::hints_at_steps(self.roles, role, section, &heading) {
            let mut notes = Self::new(self.roles, false, self.quotes_sources);
            let role = Role::Mixed(ItemKind::Next, ItemKind::Reference);
            notes.section_as(section, outer, Some(role));
            self.hinted.append(&mut notes.found);
        }
        self.section_as(section, outer, named);
    }

    /// `named` is the role that the section's own heading gives it.
    fn section_as(&mut self, section: &'a Section, outer: &Inherited, named: Option<Role>) {
        let heading = section.heading.plain();
        let titled = marks::labelled(&heading).is_some();
        let mut inherited = match named {
            Some(role) if titled => {
                Inherited::new(role).under(marks::label(&heading).map_or("", |(_, rest)| rest))
            }
            Some(role) => Inherited::new(role),
            None => outer.under(&heading),
        };
        inherited.warns |= inherited::warns(&heading);
        inherited.closed |= inherited.role.is_work()
            && (roles::says_closed(&heading)
                || Marked::read(&section.heading)
                    .tick
                    .is_some_and(|tick| tick == Tick::Struck || named.is_none() || titled));
        self.sections.push((section, inherited.role, named.is_some()));
        self.attachable = false;
        let unit = (named.is_none() || (titled && inherited.role.kind().is_some()))
            && !wording::is_grouping(&heading);
        // `## Next story: search` is the step, and its bold labels are the details.
        let names_step = titled
            && named.is_some_and(Role::is_work)
            && section.blocks.is_empty()
            && section.children.iter().all(units::is_part);
        let unit_role =
            if names_step { named } else { units::role(section, inherited.role).filter(|_| unit) };
        if let Some(role) = unit_role {
            let mut piece = Piece::new(&Line {
                text: unnumbered(&section.heading.text).to_owned(),
                bold: 0,
                ..section.heading.clone()
            });
            if let Some((label, rest)) = marks::label(&heading).filter(|_| named.is_some())
                && Field::named(label).is_none()
            {
                piece =
                    Piece::new(&Line { text: rest.to_owned(), bold: 0, ..section.heading.clone() });
            }
            piece.head.tick = piece.head.tick.or(Marked::read(&section.heading).tick);
            units::absorb(&mut piece, section, false);
            self.offer(piece, &Inherited { role, topic: String::new(), ..inherited.clone() });
            self.loose(&section.blocks, false);
        } else {
            self.blocks(&section.blocks, &inherited);
        }
        for child in &section.children {
            if unit_role.is_some()
                && units::is_part(child)
                && self
                    .roles
                    .of_label(&child.heading.text)
                    .is_none_or(|role| !units::stands_alone(role, child))
            {
                let at = self
                    .found
                    .iter()
                    .rposition(|found| found.piece.head.line == section.heading.number);
                if let Some(unit) = at.map(|at| &mut self.found[at]) {
                    units::absorb(&mut unit.piece, child, true);
                    self.loose(&child.blocks, false);
                    continue;
                }
            }
            self.section(child, &inherited);
        }
    }

    fn blocks(&mut self, blocks: &[Block], outer: &Inherited) {
        let has_list = blocks.iter().any(|block| matches!(block, Block::List(_) | Block::Table(_)));
        let mut inherited = outer.clone();
        // Whether the last statement ended with a colon, so that what follows belongs to it.
        let mut expects = false;
        for (n, block) in blocks.iter().enumerate() {
            let takes = std::mem::take(&mut expects);
            match block {
                Block::Paragraph { lines, .. } => {
                    inherited = outer.clone();
                    for line in statements(lines) {
                        let leads_in = line.text.ends_with([':', '：']);
                        let piece = Piece::new(&line);
                        let marked = piece.head.tracked
                            || piece.head.pinned
                            || !piece.head.refs.is_empty()
                            || Field::of(&line.text).is_some()
                            || (leads_in && wording::leads_to_detail(&line.text));
                        let before_list = !marked
                            && matches!(blocks.get(n + 1), Some(Block::List(_) | Block::Table(_)));
                        if before_list
                            && !self.quotes_sources
                            && let Some(role) =
                                naming::of_lead_in(self.roles, &line.text, outer.role)
                        {
                            inherited = Inherited::new(role);
                        } else if leads_in && before_list {
                            inherited = outer.under(&line.plain());
                        } else if leads_in && !marked && n + 1 == blocks.len() {
                            // It introduces the sub-sections that follow.
                        } else if marked
                            || !(has_list
                                && (outer.role.is_work()
                                    || outer.role.kind() == Some(ItemKind::Done)))
                            || self.label_role(&line.text).is_some()
                        {
                            self.offer(piece, outer);
                            expects = leads_in && self.attachable;
                        }
                    }
                }
                Block::List(_) | Block::Code(_)
                    if self.attachable && (takes || matches!(block, Block::Code(_))) =>
                {
                    if let Some(last) = self.found.last_mut() {
                        last.piece.absorb(std::slice::from_ref(block));
                    }
                    self.loose(std::slice::from_ref(block), false);
                }
                Block::List(bullets) => self.list(bullets, &inherited),
                Block::Table(rows) => {
                    for row in rows.iter().skip(1) {
                        self.attachable = false;
                        let piece = Piece::from_row(&rows[0], row);
                        if inherited.role.kind().is_some()
                            || inherited.role == Role::Progress
                            || !piece.head.refs.is_empty()
                        {
                            self.offer(piece, &inherited);
                        }
                    }
                }
                Block::Code(_) | Block::Heading { .. } | Block::Rule => {}
            }
        }
    }

    fn list(&mut self, bullets: &[Vec<Block>], outer: &Inherited) {
        let mut inherited = outer.clone();
        for bullet in bullets {
            // A bullet that is only `Priority 1:` is a heading for the ones after it.
            match split_bullet(bullet) {
                (line, [])
                    if line.text.ends_with([':', '：']) && wording::is_grouping(&line.text) =>
                {
                    inherited = outer.under(&line.plain())
                }
                (line, children) if line.text.is_empty() => self.blocks(children, &inherited),
                _ => self.bullet(bullet, &inherited),
            }
        }
    }

    fn bullet(&mut self, bullet: &[Block], inherited: &Inherited) {
        let (line, children) = split_bullet(bullet);
        let mut piece = Piece::new(&line);
        let text = piece.head.text();
        let bare = text.trim_end_matches([':', '：']);
        let is_label = matches!(children, [Block::List(_)])
            && !piece.head.tracked
            && piece.head.refs.is_empty()
            && Field::of(&text).is_none();
        if is_label {
            // A bullet such as `Blockers:` or `This week` is a heading for the ones under it.
            let role = self.roles.of_label(bare).filter(|_| {
                marks::label(bare).is_none() && (bare.len() < text.len() || line.bold >= bare.len())
            });
            if let Some(role) = role.filter(|role| role.kind().is_some() || *role == Role::State) {
                return self.blocks(children, &Inherited::new(role));
            } else if wording::is_grouping(bare) {
                return self.blocks(
                    children,
                    &Inherited {
                        priority: piece.head.priority.or(inherited.priority),
                        ..inherited.under(bare)
                    },
                );
            }
        }
        piece.absorb(children);
        let still_open = self.offer(piece, inherited);
        self.loose(children, !still_open && inherited.role != Role::Inert);
    }

    /// Looks inside an item for references and pins, and with `boxes` for empty checkboxes, which
    /// would be forgotten under a parent that is not itself open.
    fn loose(&mut self, blocks: &[Block], boxes: bool) {
        for block in blocks {
            match block {
                Block::List(bullets) => bullets.iter().for_each(|bullet| self.loose(bullet, boxes)),
                Block::Paragraph { lines, .. }
                    if lines.iter().any(|line| {
                        boxes || line.text.contains("(^") || line.text.starts_with("PIN")
                    }) =>
                {
                    for piece in statements(lines).iter().map(Piece::new) {
                        if !piece.head.refs.is_empty()
                            || piece.head.pinned
                            || (boxes && piece.head.tracked && piece.head.tick.is_none())
                        {
                            self.offer(piece, &Inherited::new(Role::Plain));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The role that a line gives itself, as in `Next step: ship it`, and the text after the label.
    fn label_role<'t>(&self, text: &'t str) -> Option<(Role, &'t str)> {
        let (label, rest) = marks::labelled(text)?;
        let role = self.roles.of_label(label).filter(|role| {
            role.kind().is_some_and(|kind| !matches!(kind, ItemKind::Done | ItemKind::Reference))
        })?;
        // `Remaining: 12` and `Issue: #4` are facts about the work.
        (rest.contains(' ') || rest.contains(text::is_cjk) || wording::says_nothing(rest))
            .then_some((role, rest))
    }

    /// Makes `piece` a mark, a field of the last item, an item or nothing. True if it is open work.
    fn offer(&mut self, mut piece: Piece, inherited: &Inherited) -> bool {
        let attachable = std::mem::take(&mut self.attachable);
        let Marked { line, tick, .. } = piece.head;
        if !piece.head.refs.is_empty() {
            let text = piece.head.text();
            let mark = |id| Mark { id, line, tick, text: text.clone(), replacement: None };
            self.marks.extend(piece.head.refs.into_iter().map(mark));
            return false;
        }
        let text = piece.head.text();
        let field = Field::of(&text);
        if let Some(last) = self.found.last_mut().filter(|_| {
            attachable && !piece.head.tracked && field.is_some_and(|field| field != Field::Problem)
        }) {
            last.piece.attach(piece);
            self.attachable = true;
            return false;
        }
        let labelled = self.label_role(&text).filter(|_| {
            inherited.role != Role::Inert
                && !(self.quotes_sources && matches!(inherited.role, Role::Summary | Role::State))
        });
        let own_role = labelled.filter(|(role, _)| {
            inherited.role.kind().is_none()
                || (matches!(inherited.role, Role::Mixed(..)) && role.is_work())
                || (inherited.role.is_work() && role.kind() == Some(ItemKind::Blocker))
        });
        let role = own_role.map_or(inherited.role, |(role, _)| role);
        let said = labelled.map_or(text.as_str(), |(_, rest)| rest);
        if wording::says_nothing(said)
            && (piece.parts.is_empty()
                || !said.contains(char::is_alphanumeric) && piece.text().len() < 3)
        {
            if let Some(kind) = role.kind().filter(|_| said.split_whitespace().nth(2).is_some()) {
                let topic = String::new();
                self.denials.push(Found {
                    piece,
                    kind,
                    listed_as: None,
                    topic,
                    is_fragment: false,
                    warns: false,
                });
            }
            return false;
        }
        if role.is_work() || role == Role::Progress {
            piece.head.read_status();
        }
        if matches!(role, Role::InProgress | Role::Progress) {
            piece.head.read_share();
        }
        let unticked = piece.head.tracked && piece.head.tick.is_none();
        piece.head.tick =
            piece.head.tick.or((inherited.closed && !unticked).then_some(Tick::Checked));
        let kind = match (role, role.kind()) {
            (Role::Mixed(_, note), _) if !unticked && piece.head.tick.is_none() => note,
            (_, Some(ItemKind::Done) | None)
                if unticked && role != Role::Inert && !self.is_delegated =>
            {
                ItemKind::Next
            }
            (_, Some(kind)) => kind,
            _ if piece.head.pinned => ItemKind::Discovery,
            (Role::Progress, _) if piece.head.tick.is_some() => ItemKind::Done,
            _ => return false,
        };
        piece.head.priority = piece.head.priority.or(inherited.priority).or(role.priority());
        let is_open = kind.is_work() && piece.head.tick.is_none();
        self.found.push(Found {
            is_fragment: clip::weight(&piece.text()) < 70,
            piece,
            kind,
            listed_as: role.work().filter(|_| !kind.is_work()),
            topic: if own_role.is_none() { inherited.topic.clone() } else { String::new() },
            warns: inherited.warns,
        });
        self.attachable = true;
        is_open
    }
}
