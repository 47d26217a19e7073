package simulator

import (
	"fmt"
	"testing"
)

func TestReadUserData(t *testing.T) {
	const nodeConfig = "kind: NodeConfig\nspec:\n  kubelet:\n    flags: ['--node-labels=a.io/b=c,d=e', '--register-with-taints=gpu=yes:NoSchedule,spot:NoExecute']\n"
	for name, text := range map[string]string{
		"bare": nodeConfig,
		"MIME": "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n" +
			"--B\nContent-Type: text/x-shellscript\n\necho --node-labels=x=y\n--B\nContent-Type: application/node.eks.aws\n\n" + nodeConfig + "--B--\n",
		"Bottlerocket": "[settings.kubernetes.node-labels]\n'a.io/b' = 'c'\nd = 'e'\n" +
			"[settings.kubernetes.node-taints]\ngpu = 'yes:NoSchedule'\nspot = [':NoExecute']\n",
	} {
		k, err := readUserData(text)
		got := fmt.Sprint(k.labels)
		for _, taint := range k.taints {
			got += " " + taint.ToString()
		}
		if want := "map[a.io/b:c d:e] gpu=yes:NoSchedule spot:NoExecute"; err != nil || got != want {
			t.Errorf("%s gives %s (%v), not %s", name, got, err, want)
		}
	}
}
