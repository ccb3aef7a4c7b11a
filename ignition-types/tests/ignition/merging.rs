use crate::{json, read, summary};

#[test]
fn the_child_is_laid_over_the_parent() {
    let file = |fields: &str| format!(r#""storage":{{"files":[{{"path":"/a",{fields}}}]}}"#);
    let headers =
        |list: &str| file(&format!(r#""contents":{{"source":"http://a","httpHeaders":[{list}]}}"#));
    let partitions =
        |list: &str| format!(r#""storage":{{"disks":[{{"device":"/d","partitions":[{list}]}}]}}"#);
    #[rustfmt::skip]
    let cases: [[String; 3]; 8] = [
        [file(r#""mode":1,"user":{"id":1}"#), file(r#""mode":2"#), file(r#""mode":2,"user":{"id":1}"#)],
        [file(r#""append":[{"source":"data:,"}]"#), file(r#""append":[{"source":"data:,"}]"#), file(r#""append":[{"source":"data:,"},{"source":"data:,"}]"#)],
        [file(r#""contents":{"compression":"gzip"}"#), file(r#""contents":{"compression":""}"#), file(r#""contents":{"compression":""}"#)],
        [file(r#""mode":1"#), r#""storage":{"directories":[{"path":"/a"}]}"#.into(), r#""storage":{"directories":[{"path":"/a"}]}"#.into()],
        [headers(r#"{"name":"a","value":"1"},{"name":"b","value":"2"}"#), headers(r#"{"name":"a"},{"name":"c"}"#), headers(r#"{"name":"b","value":"2"},{"name":"c"}"#)],
        [partitions(r#"{"number":1,"label":"a"},{"label":"b"}"#), partitions(r#"{"label":"b","sizeMiB":2},{"number":1,"label":"c"}"#), partitions(r#"{"number":1,"label":"c"},{"label":"b","sizeMiB":2}"#)],
        [r#""kernelArguments":{"shouldExist":["a","b"]}"#.into(), r#""kernelArguments":{"shouldNotExist":["a"]}"#.into(), r#""kernelArguments":{"shouldExist":["b"],"shouldNotExist":["a"]}"#.into()],
        [r#""passwd":{"users":[{"name":"a","groups":["x","y"]}]}"#.into(), r#""passwd":{"users":[{"name":"b"},{"name":"a","groups":["z","x"]}]}"#.into(), r#""passwd":{"users":[{"name":"a","groups":["x","y","z"]},{"name":"b"}]}"#.into()],
    ];
    for [parent, child, merged] in cases {
        assert_eq!(
            read(&json(4, &parent)).merge(read(&json(3, &child))).to_json(),
            read(&json(4, &merged)).to_json()
        );
    }
}

#[test]
fn long_lists_are_matched_by_key_too() {
    let files = |numbers: std::ops::Range<u32>, mode: fn(u32) -> u32| {
        let files: Vec<_> =
            numbers.map(|n| format!(r#"{{"path":"/{n}","mode":{}}}"#, mode(n))).collect();
        read(&json(3, &format!(r#""storage":{{"files":[{}]}}"#, files.join(","))))
    };
    let merged = files(0..100, |_| 1).merge(files(50..150, |_| 2));
    assert_eq!(merged, files(0..150, |n| if n < 50 { 1 } else { 2 }));
}

#[test]
fn two_valid_configs_can_give_an_invalid_one() {
    let owned = |user: &str| {
        read(&json(3, &format!(r#""storage":{{"files":[{{"path":"/a","user":{user}}}]}}"#)))
    };
    let merged = owned(r#"{"id":0}"#).merge_as_ignition(owned(r#"{"name":"core"}"#));
    assert_eq!(summary(&merged.validate()), "E conflicting-fields storage.files.0.user");
}
