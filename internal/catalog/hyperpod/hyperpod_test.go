package hyperpod

import "testing"

// The right values are those of the SageMaker developer guide.
func TestPodLimitsAndAddresses(t *testing.T) {
	for instanceType, want := range map[string]int{
		"ml.t3.medium": 5, "ml.m5.large": 9, "ml.t3.large": 11, "ml.g5.2xlarge": 14, "ml.g5.8xlarge": 29, "ml.g6e.12xlarge": 29,
		"ml.g5.12xlarge": 49, "ml.p5.48xlarge": 49, "ml.trn1.32xlarge": 49, "ml.z9.huge": 0,
	} {
		if got := PodLimit(instanceType); got != want {
			t.Errorf("%s holds %d pods, want %d", instanceType, got, want)
		}
	}
	if got := Addresses("ml.p5.48xlarge"); got != 81 {
		t.Errorf("a P5 takes %d addresses, want 81", got)
	}
}
