use bootstrap_model::{Data, Machine, Section};

#[test]
fn a_list_or_mapping_as_a_key_is_refused_and_written_as_text() {
    let text = |text: &str| Data::Text(text.into());
    let list = Data::List(vec![text("a"), Data::Integer(1)]);
    let mapping = Data::Map(Section(vec![(list.clone(), Data::Null)]));
    let inner = Section(vec![(list, Data::Integer(2)), (mapping, Data::Integer(3))]);
    let mut machine = Machine::new();
    machine.native.cloud_config = Section(vec![(text("x"), Data::List(vec![Data::Map(inner)]))]);

    let refusal = "error[invalid-value]: native.cloudConfig.x.0: a list or mapping cannot be a key";
    assert_eq!(machine.validate().to_string(), refusal);
    let as_text =
        r#"{firstboot: v1, native: {cloudConfig: {x: [{'["a", 1]': 2, '{["a", 1]: null}': 3}]}}}"#;
    let [written, expected] =
        [&machine.to_yaml(), as_text].map(|it| Machine::from_yaml(it).unwrap());
    assert_eq!(written.value, expected.value);
}
