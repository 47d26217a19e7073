[FILTER]
    Name parser
    Match kube.*
    Key_Name log
    Parser containerd
