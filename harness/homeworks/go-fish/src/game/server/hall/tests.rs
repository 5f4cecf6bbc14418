//! The hall's limits, on a clock that the tests turn.

use super::*;

const PATIENCE: Duration = Duration::from_secs(120);

fn hall(room: usize) -> (Hall, Instant) {
    (Hall::new(Settings { seed: 1, patience: PATIENCE }, room), Instant::now())
}

fn join(hall: &mut Hall, hello: &str, now: Instant) -> Id {
    let id = hall.enter(now);
    hall.hear(id, hello, now);
    id
}

fn lines(hall: &Hall, client: Id) -> Vec<&str> {
    let sent = hall.events.iter().filter_map(|event| match event {
        Event::Send(id, text) if *id == client => Some(text),
        _ => None,
    });
    sent.flat_map(|text| text.lines()).filter(|line| !line.starts_with('#')).collect()
}

/// The last message, if the connection was closed.
fn sent_off_with(hall: &Hall, id: Id) -> Option<&str> {
    lines(hall, id).pop().filter(|_| hall.events.contains(&Event::Close(id)))
}

/// Starts a game, and gives the client who is on turn, then the other.
fn pair(hall: &mut Hall, now: Instant) -> [Id; 2] {
    let mut ids = [join(hall, "FISH 1 ann Ben", now), join(hall, "FISH 1 ben ann", now)];
    ids.sort_by_key(|&id| lines(hall, id).last() != Some(&"1"));
    ids
}

#[test]
fn only_clients_who_name_each_other_are_paired() {
    let (mut hall, now) = hall(10);
    let lonely = join(&mut hall, "FISH 1 cy ann", now);
    let [first, second] = pair(&mut hall, now);
    assert_eq!([lonely, first, second].map(|id| lines(&hall, id).len()), [0, 8, 7]);
    hall.enforce_time_limits(now + PATIENCE);
    assert_eq!(sent_off_with(&hall, lonely), Some("9 1"));
}

#[test]
fn a_slow_client_ends_its_own_game_alone() {
    let (mut hall, now) = hall(10);
    let [slow, opponent] = pair(&mut hall, now);
    let later = join(&mut hall, "FISH 1 cy bob", now + PATIENCE / 2);
    hall.enforce_time_limits(now + PATIENCE);
    let ends = [slow, opponent, later].map(|id| sent_off_with(&hall, id));
    assert_eq!(ends, [Some("9 4"), Some("9 2"), None]);
}

#[test]
fn a_client_that_reads_past_its_turn_is_soon_told() {
    let (mut hall, now) = hall(10);
    let [first, _] = pair(&mut hall, now);
    hall.hear(first, "WAIT 8", now);
    hall.enforce_time_limits(now + STALL_TIME);
    assert_eq!(sent_off_with(&hall, first), Some("9 4"));
}

#[test]
fn a_full_hall_sends_away_the_silent_before_any_player() {
    let (mut hall, now) = hall(2);
    let [player, silent] = [join(&mut hall, "FISH 1 ann bob", now), hall.enter(now)];
    let [next, surplus] =
        ["FISH 1 ben bob", "FISH 1 cy bob"].map(|line| join(&mut hall, line, now));
    let ends = [player, silent, next, surplus].map(|id| sent_off_with(&hall, id));
    assert_eq!(ends, [None, Some("9 4"), None, Some("9 4")]);
}

#[test]
fn whatever_clients_do_each_gets_one_last_message_and_nothing_is_left() {
    let said = ["FISH 1 a b", "FISH 1 b a", "FISH 1 a a", "FISH 1 a bob", "ASK 3 8", "WAIT 8", "?"];
    for round in 0..300 {
        let (mut hall, now) = hall(4);
        let mut chance = Chance::new(9, round);
        let mut ids = vec![hall.enter(now)];
        for _ in 0..20 {
            match chance.below(8) {
                0..3 => ids.push(join(&mut hall, chance.pick(&said), now)),
                3 => hall.lose(chance.pick(&ids)),
                _ => hall.hear(chance.pick(&ids), chance.pick(&said), now),
            }
        }
        hall.enforce_time_limits(now + PATIENCE);
        assert!(hall.clients.is_empty() && hall.games.is_empty());
        for id in ids {
            let is_last = |line: &str| line.starts_with(['0', '9']);
            assert_eq!(lines(&hall, id).into_iter().filter(|line| is_last(line)).count(), 1);
            assert!(sent_off_with(&hall, id).is_some_and(is_last));
        }
    }
}
