//! Scripts that nobody writes by hand: deeply nested, or one piece repeated.

use bootstrap_convert::model::{Command, Machine};
use bootstrap_convert::{Os, Target, render};

/// What comes first, what is repeated, what stands in the middle, and what is repeated after that.
#[rustfmt::skip]
const SHAPES: &[[&str; 4]] = &[
    ["", "(", "a", ")"], ["", "( ", "a", " )"], ["", "{ ", "a", "; }"], ["", "$(", "a", ")"], ["", "\"$(", "a", ")\""],
    ["", "${a:-", "b", "}"], ["", "${a/", "b", "}"], ["", "${a[", "1", "]}"], ["", "${", "a", "}"], ["", "<(", "a", ")"],
    ["", "$((", "1", "))"], ["", "$[", "1", "]"], ["a ", "{b,", "c", "}"], ["a ", "@(", "b", ")"], ["", "a=(", "b", ")"],
    ["", "( ')' ", "a", " )"], ["", "$(a ')' ", "a", ")"], ["", "${a:-'}'", "b", "}"], ["", "${a:-\\}", "b", "}"],
    ["", "if a; then ", "b", "; fi"], ["", "case a in b) ", "c", " ;; esac"], ["", "a() ", "{ b; }", ""],
    ["if a; then b; ", "elif a; then b; ", "fi", ""], ["", "! ", "a", ""], ["", "time ", "a", ""], ["", "coproc ", "a", ""],
    ["", "ti\\\nme ", "a", ""], ["", "time a | ", "a", ""], ["", "if a; then time ", "b", "; fi"],
    ["time time time time time time time time time time time time ", "a $(", "b", ")"],
    ["", "a $(", "time time time time time time time time time time time time b", ")"],
    ["shopt -s expand_'aliases'\nalias t='time '\n", "t ", "a", ""], ["", "a && ", "a", ""], ["", "a | ", "a", ""], ["[[ ", "! ", "a ]]", ""], ["[[ ", "a && ", "a ]]", ""],
    ["$((", "-", "1))", ""], ["$((", "!", "1))", ""], ["$((", "1+", "1))", ""], ["$((", "a=", "1))", ""],
    ["$((", "2**", "1))", ""], ["$((", "1?1:", "1))", ""], ["", "sh <<A\n", "", ""], ["", "a <<A ", "\n", "A\n"],
    ["", "sudo ", "a", ""], ["", "a ", "", ""], ["", "a\n", "", ""], ["", "a=b ", "", ""], ["", "fi\n", "", ""],
    ["", "`", "", ""], ["", "'", "", ""], ["", "\\\n", "", ""], ["", "a}\n", "", ""], ["", "{{", "", ""], ["a", " >b", "", ""],
    ["", "if a; then b; fi; ", "'", ""], ["", "if a; then; b; fi; ", "", ""], ["", "sh -c $a\n", "", ""],
    ["", "go run; ", "GOCACHE=a", ""], ["", "pushd; ", "", ""], ["", "[ a; ", "", ""], ["", "a || exit 1\n", "", ""],
];

fn is_rendered([head, before, middle, after]: [&str; 4], count: usize) -> bool {
    let script = [head, &before.repeat(count), middle, &after.repeat(count)].concat();
    let machine = Machine::new().command(Command::new("a", script).unwrap());
    render(&machine, &Target::for_os(Os::UBUNTU)).is_ok()
}

#[test]
fn no_nesting_overflows_a_small_stack() {
    let all = || {
        for count in [5, 11, 19, 23, 99, 990, 3000] {
            for shape in SHAPES {
                assert!(is_rendered(*shape, count), "{shape:?} {count}");
            }
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(all).unwrap().join().unwrap();
}
