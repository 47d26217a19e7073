package live

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"

	"github.com/drydock/drydock/test/fakekube"
)

var kinds = map[string]string{
	"configmaps": "ConfigMap", "secrets": "Secret", "serviceaccounts": "ServiceAccount", "pods": "Pod", "events": "Event",
	"persistentvolumeclaims": "PersistentVolumeClaim", "databases": "Database",
}

func newCluster(t *testing.T, typed []runtime.Object, others ...object) *cluster {
	scheme := metadatafake.NewTestScheme()
	if err := metav1.AddMetaToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	var partial []runtime.Object
	for _, o := range others {
		partial = append(partial, &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: o.kind}, ObjectMeta: o.ObjectMeta})
	}
	return &cluster{api: fakekube.Discoverable{Clientset: fake.NewSimpleClientset(typed...), Kinds: kinds}, metadata: metadatafake.NewSimpleMetadataClient(scheme, partial...)}
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "apps", Name: name, UID: types.UID(name)}
}

func of(release string, meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.Annotations = map[string]string{"meta.helm.sh/release-namespace": "apps", "meta.helm.sh/release-name": release}
	return meta
}

func ownedBy(kind, owner string, meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.OwnerReferences = []metav1.OwnerReference{{Kind: kind, UID: types.UID(owner)}}
	return meta
}

func TestAClaimBelongsToTheReleaseThatWouldTakeItAway(t *testing.T) {
	claim := func(meta metav1.ObjectMeta) *core.PersistentVolumeClaim {
		return &core.PersistentVolumeClaim{ObjectMeta: meta, Spec: core.PersistentVolumeClaimSpec{VolumeName: meta.Name}}
	}
	set := func(meta metav1.ObjectMeta) *apps.StatefulSet {
		return &apps.StatefulSet{ObjectMeta: meta, Spec: apps.StatefulSetSpec{VolumeClaimTemplates: []core.PersistentVolumeClaim{*claim(named("data"))}}}
	}
	claims, err := newCluster(t, []runtime.Object{
		&core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, &core.Namespace{ObjectMeta: of("tenant", metav1.ObjectMeta{Name: "tenant"})},
		&core.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "plain"}, Spec: core.PersistentVolumeSpec{
			PersistentVolumeSource: core.PersistentVolumeSource{CSI: &core.CSIPersistentVolumeSource{Driver: "ebs"}},
		}},
		set(of("db", named("db"))), set(named("db-2")), set(named("manual")),
		claim(of("web", named("plain"))), claim(named("data-db-0")), claim(named("data-db-2-0")), claim(named("by-hand")),
		claim(of("disks", named("data-manual-0"))),
		claim(ownedBy("Database", "postgres", named("operated"))), claim(ownedBy("Pod", "job", named("scratch"))),
		claim(metav1.ObjectMeta{Namespace: "tenant", Name: "inside"}),
	}, object{"Database", of("pg", named("postgres"))}, object{"Pod", of("web", named("job"))}).Claims(t.Context())
	got := map[string]string{}
	for _, claim := range claims {
		got[claim.Name] = claim.Release + " " + claim.Driver
	}
	want := map[string]string{
		"plain": "apps/web ebs", "data-db-0": "apps/db ", "data-db-2-0": " ", "by-hand": " ", "data-manual-0": "apps/disks ",
		"operated": "apps/pg ", "scratch": " ", "inside": "apps/tenant ",
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got  %q, %v\nwant %q", got, err, want)
	}
}

func TestContentIsWhatPeoplePutThere(t *testing.T) {
	leaving, record := named("leaving"), named("sh.helm.release.v1.db.v1")
	leaving.DeletionTimestamp, record.Labels = new(metav1.Unix(1, 0)), map[string]string{"owner": "helm", "name": "db"}
	content, err := newCluster(t, nil,
		object{"ServiceAccount", named("default")}, object{"ConfigMap", named("kube-root-ca.crt")}, object{"ConfigMap", named("istio-ca-root-cert")},
		object{"Event", named("started")}, object{"Pod", ownedBy("Database", "postgres", named("postgres-0"))}, object{"Secret", leaving},
		object{"Secret", metav1.ObjectMeta{Namespace: "other", Name: "elsewhere"}},
		object{"Secret", named("key")}, object{"Secret", record}, object{"Database", of("db", named("postgres"))},
		object{"PersistentVolumeClaim", ownedBy("Database", "postgres", named("data"))},
	).Content(t.Context(), "apps")
	if err != nil || len(content) == 0 || content[0].Name != "data" {
		t.Fatalf("the claim should be first of %v: %v", content, err)
	}
	var got []string
	for _, o := range content {
		got = append(got, o.Name+":"+o.Release)
	}
	if slices.Sort(got); fmt.Sprint(got) != "[data:apps/db key: postgres:apps/db sh.helm.release.v1.db.v1:apps/db]" {
		t.Errorf("got %v", got)
	}
}

func TestNamespacesNameWhatTheProviderOnceWrote(t *testing.T) {
	wrote := func(manager string, operation metav1.ManagedFieldsOperationType, label string) metav1.ManagedFieldsEntry {
		fields := &metav1.FieldsV1{}
		if err := fields.UnmarshalJSON([]byte(`{"f:metadata": {"f:labels": {"f:` + label + `": {}}}}`)); err != nil {
			t.Fatal(err)
		}
		return metav1.ManagedFieldsEntry{Manager: manager, Operation: operation, FieldsV1: fields}
	}
	got, err := newCluster(t, []runtime.Object{
		&core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "leaving", DeletionTimestamp: new(metav1.Unix(1, 0))}},
		&core.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps", ManagedFields: []metav1.ManagedFieldsEntry{
			wrote("HashiCorp", metav1.ManagedFieldsOperationUpdate, "old"), wrote("HashiCorp", metav1.ManagedFieldsOperationApply, "new"),
			wrote("kubectl", metav1.ManagedFieldsOperationUpdate, "theirs"),
		}}},
	}).Namespaces(t.Context())
	if err != nil || fmt.Sprint(got) != "[{apps [labels.old]}]" {
		t.Errorf("got %v, %v", got, err)
	}
}
