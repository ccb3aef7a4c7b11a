//! The differences between two outlines. Any difference counts, that of order too.

use std::collections::{HashMap, HashSet};

use super::{Change, ChangeKind};
use crate::review::outline::{Node, Place, View};

type Pairs = [(String, Node)];

pub(super) fn changes(before: &Node, after: &Node) -> Vec<Change> {
    let mut found = Changes(Vec::new());
    found.fields(&Place::default(), before.fields(), after.fields());
    found.0
}

struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, place: &Place, kind: ChangeKind, sides: [Option<&Node>; 2]) {
        let [before, after] = sides.map(Option::<&Node>::cloned);
        self.0.push(Change { place: place.clone(), kind, before, after, next: None });
    }

    fn fields(&mut self, place: &Place, before: &Pairs, after: &Pairs) {
        for (key, before, after) in differing(before, after) {
            self.field(&place.field(key), before, after);
        }
    }

    fn field(&mut self, place: &Place, before: Option<&Node>, after: Option<&Node>) {
        let stand_in = before.xor(after).and_then(emptied);
        let earlier = self.0.len();
        match (before.or(stand_in.as_ref()), after.or(stand_in.as_ref())) {
            (Some(Node::Record(a)), Some(Node::Record(b))) => self.fields(place, a, b),
            (Some(Node::Entries(a)), Some(Node::Entries(b))) => self.entries(place, a, b),
            (Some(Node::List(a)), Some(Node::List(b))) if !a.iter().chain(b).all(Node::is_flat) => {
                for index in 0..a.len().max(b.len()) {
                    self.entry(&place.item(index), a.get(index), b.get(index));
                }
            }
            (Some(Node::List(a)), Some(Node::List(b))) if differ_in_members(a, b) => {
                missing(a, b).for_each(|it| self.add(place, ChangeKind::Removed, [Some(it), None]));
                missing(b, a).for_each(|it| self.add(place, ChangeKind::Added, [None, Some(it)]));
            }
            // Equal data is no change, even if only one side may show it.
            (Some(Node::Value(a)), Some(Node::Value(b))) if a.data == b.data => {}
            _ => return self.add(place, ChangeKind::Changed, [before, after]),
        }
        // To an engine, even an empty record may ask for something.
        if stand_in.is_some() && self.0.len() == earlier {
            self.add(place, ChangeKind::Changed, [before, after]);
        }
    }

    fn entry(&mut self, place: &Place, before: Option<&Node>, after: Option<&Node>) {
        match (before, after) {
            _ if before == after => {}
            (None, _) => self.add(place, ChangeKind::Added, [None, after]),
            (_, None) => self.add(place, ChangeKind::Removed, [before, None]),
            _ => self.field(place, before, after),
        }
    }

    fn entries(&mut self, place: &Place, before: &Pairs, after: &Pairs) {
        let pairs = after.windows(2).filter(|_| place.redacted == "commands");
        let next: HashMap<_, _> = pairs.map(|pair| (pair[0].0.as_str(), &pair[1].0)).collect();
        for (key, before, after) in differing(before, after) {
            self.entry(&place.entry(key), before, after);
            if let (None, Some(added)) = (before, self.0.last_mut()) {
                added.next = next.get(key).map(|next| (*next).clone());
            }
        }
        if !shared(before, after).eq(shared(after, before)) {
            self.add(place, ChangeKind::Reordered, [Some(&names(before)), Some(&names(after))]);
        }
    }
}

/// Whether the added and removed items are the whole difference. Options and lines mean something
/// only together, and so are compared as a whole.
fn differ_in_members(before: &[Node], after: &[Node]) -> bool {
    let is_member = |item: &Node| matches!(item, Node::Value(it) if it.view != View::Options && !it.view.is_text());
    let (first, second): (HashSet<_>, HashSet<_>) =
        (before.iter().collect(), after.iter().collect());
    let kept = before.iter().filter(|item| second.contains(item));
    before.iter().chain(after).all(is_member)
        && kept.eq(after.iter().filter(|item| first.contains(item)))
}

fn missing<'n>(these: &'n [Node], from: &'n [Node]) -> impl Iterator<Item = &'n Node> {
    let present: HashSet<_> = from.iter().collect();
    these.iter().filter(move |item| !present.contains(item))
}

/// Each key under which the two sides differ, with both values. The first side's keys come first.
fn differing<'n>(
    before: &'n Pairs,
    after: &'n Pairs,
) -> impl Iterator<Item = (&'n str, Option<&'n Node>, Option<&'n Node>)> {
    let (first, second) = (by_key(before), by_key(after));
    let old = before.iter().map(move |(key, it)| (&**key, Some(it), second.get(&**key).copied()));
    let new = after.iter().filter(move |(key, _)| !first.contains_key(&**key));
    let new = new.map(|(key, node)| (key.as_str(), None, Some(node)));
    old.filter(|(_, before, after)| before != after).chain(new)
}

fn by_key(pairs: &Pairs) -> HashMap<&str, &Node> {
    pairs.iter().map(|(key, node)| (key.as_str(), node)).collect()
}

/// The keys of `these` that `others` has too, in their order.
fn shared<'n>(these: &'n Pairs, others: &'n Pairs) -> impl Iterator<Item = &'n str> {
    let others = by_key(others);
    these.iter().map(|(key, _)| key.as_str()).filter(move |key| others.contains_key(key))
}

fn names(entries: &Pairs) -> Node {
    let name = |(key, _): &(String, Node)| Node::plain(key.clone());
    Node::List(entries.iter().map(name).collect())
}

/// What an absent collection is compared as, so that each entry of the other side is reported.
fn emptied(node: &Node) -> Option<Node> {
    match node {
        Node::Record(_) => Some(Node::Record(Vec::new())),
        Node::Entries(_) => Some(Node::Entries(Vec::new())),
        Node::List(_) => Some(Node::List(Vec::new())),
        Node::Value(..) => None,
    }
}
