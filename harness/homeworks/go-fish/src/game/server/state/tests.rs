//! Tests of the server's pairing and limits, with simulated time.

use super::*;

const TIMEOUT: Duration = Duration::from_secs(120);

fn server_state(max_clients: usize) -> (ServerState, Instant) {
    (ServerState::new(ServerSettings { seed: 1, timeout: TIMEOUT }, max_clients), Instant::now())
}

fn join(server_state: &mut ServerState, hello: &str, now: Instant) -> Id {
    let id = server_state.add_client(now);
    server_state.receive_line(id, hello, now);
    id
}

fn lines(server_state: &ServerState, client: Id) -> Vec<&str> {
    let sent = server_state.events.iter().filter_map(|event| match event {
        Event::Send(id, text) if *id == client => Some(text),
        _ => None,
    });
    sent.flat_map(|text| text.lines()).filter(|line| !line.starts_with('#')).collect()
}

/// Returns the last message to a client, if its connection was closed.
fn closed_with(server_state: &ServerState, id: Id) -> Option<&str> {
    lines(server_state, id).pop().filter(|_| server_state.events.contains(&Event::Close(id)))
}

/// Starts a game, and returns the client whose turn it is, followed by the other.
fn pair(server_state: &mut ServerState, now: Instant) -> [Id; 2] {
    let mut ids =
        [join(server_state, "FISH 1 ann Ben", now), join(server_state, "FISH 1 ben ann", now)];
    ids.sort_by_key(|&id| lines(server_state, id).last() != Some(&"1"));
    ids
}

#[test]
fn only_clients_who_name_each_other_are_paired() {
    let (mut server_state, now) = server_state(10);
    let unpaired = join(&mut server_state, "FISH 1 cy ann", now);
    let [first, second] = pair(&mut server_state, now);
    assert_eq!([unpaired, first, second].map(|id| lines(&server_state, id).len()), [0, 8, 7]);
    server_state.enforce_time_limits(now + TIMEOUT);
    assert_eq!(closed_with(&server_state, unpaired), Some("9 1"));
}

#[test]
fn a_slow_client_ends_only_its_own_game() {
    let (mut server_state, now) = server_state(10);
    let [slow, opponent] = pair(&mut server_state, now);
    let later = join(&mut server_state, "FISH 1 cy bob", now + TIMEOUT / 2);
    server_state.enforce_time_limits(now + TIMEOUT);
    let ends = [slow, opponent, later].map(|id| closed_with(&server_state, id));
    assert_eq!(ends, [Some("9 4"), Some("9 2"), None]);
}

#[test]
fn a_client_that_waits_during_its_turn_soon_gets_an_error() {
    let (mut server_state, now) = server_state(10);
    let [first, _] = pair(&mut server_state, now);
    server_state.receive_line(first, "WAIT 8", now);
    server_state.enforce_time_limits(now + STALL_TIMEOUT);
    assert_eq!(closed_with(&server_state, first), Some("9 4"));
}

#[test]
fn a_full_server_drops_a_silent_client_before_any_player() {
    let (mut server_state, now) = server_state(2);
    let [player, silent] =
        [join(&mut server_state, "FISH 1 ann bob", now), server_state.add_client(now)];
    let [next, surplus] =
        ["FISH 1 ben bob", "FISH 1 cy bob"].map(|line| join(&mut server_state, line, now));
    let ends = [player, silent, next, surplus].map(|id| closed_with(&server_state, id));
    assert_eq!(ends, [None, Some("9 4"), None, Some("9 4")]);
}

#[test]
fn whatever_clients_do_each_gets_one_last_message_and_nothing_is_left() {
    let said = ["FISH 1 a b", "FISH 1 b a", "FISH 1 a a", "FISH 1 a bob", "ASK 3 8", "WAIT 8", "?"];
    for round in 0..300 {
        let (mut server_state, now) = server_state(4);
        let mut random = SeededRandom::new(9, round);
        let mut ids = vec![server_state.add_client(now)];
        for _ in 0..20 {
            match random.below(8) {
                0..3 => ids.push(join(&mut server_state, random.pick(&said), now)),
                3 => server_state.connection_lost(random.pick(&ids)),
                _ => server_state.receive_line(random.pick(&ids), random.pick(&said), now),
            }
        }
        server_state.enforce_time_limits(now + TIMEOUT);
        assert!(server_state.clients.is_empty() && server_state.games.is_empty());
        for id in ids {
            let is_last = |line: &str| line.starts_with(['0', '9']);
            assert_eq!(
                lines(&server_state, id).into_iter().filter(|line| is_last(line)).count(),
                1
            );
            assert!(closed_with(&server_state, id).is_some_and(is_last));
        }
    }
}
