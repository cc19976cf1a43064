fusions! {
    IAddK NONE, IfILt A;
}
