//! `viva new --from`, for a solution that is a class.

use super::outcome;
use crate::support::{check, folder, installed, viva};

const JAR: &str = "class Jar:
    def __init__(self, size): self.room = size
    def add(self, n):
        if n > self.room: return False
        self.room -= n
        return True
    def space(self): return self.room
";

#[test]
fn one_example_of_each_method_catches_a_mistake_at_the_capacity() {
    if !installed("python3") {
        return;
    }
    let place = folder(&[("jar.py", JAR), ("wrong.py", &JAR.replace("n > ", "n >= "))]);
    let new = ["new", "hw", "--from", "jar.py", "--call", "j = Jar(12)", "j.add(4)", "j.space()"];
    for args in [&new[..], &["verify", "--quick", "hw"], &["kit", "hw"]] {
        viva().current_dir(&place).args(args).assert().success();
    }
    let kit = place.path().join("hw.zip");
    for (program, expected) in [("jar.py", "passed"), ("wrong.py", "failed: wrong-result")] {
        let result = check(kit.to_str().unwrap(), place.path().join(program));
        assert_eq!(outcome(&result, "calls"), expected, "{result:#}");
    }
}
