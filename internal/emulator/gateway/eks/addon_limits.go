package eks

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/eks/offer"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

func (s *Service) checkAddonVersion(c *cluster, addon offer.Addon, name string) error {
	switch version, known := addon.Version(name); {
	case !known || !addon.Covers(minor(c.Version)):
		s.ledger.Add(unjudged.Addon, "whether EKS offers %s %s for Kubernetes %s, which it did not on %s", addon.Name, name, c.Version, offer.Known().Date)
	case !slices.Contains(version.Minors, minor(c.Version)):
		return invalidParameter("Addon version specified is not supported: %s %s is not offered for Kubernetes %s, whose default is %s",
			addon.Name, name, c.Version, defaultAddonVersion(addon, minor(c.Version)).Name)
	}
	return nil
}

func checkAddonStep(addon, from, to string) error {
	step := minor(strings.TrimPrefix(to, "v")) - minor(strings.TrimPrefix(from, "v"))
	if addon == cniAddon && max(step, -step) > 1 {
		return invalidParameter("Updating VPC-CNI can only go up or down 1 minor version at a time: %s is too far from %s", to, from)
	}
	return nil
}

func (s *Service) checkAddonValues(c *cluster, addon offer.Addon, name, values string) error {
	const refusal = "ConfigurationValue provided in request is not supported: "
	if values == "" {
		return nil
	}
	version, _ := addon.Version(name)
	reading, err := addon.Read(version, values)
	if err != nil {
		return invalidParameter(refusal+"it is neither JSON nor YAML: %v", err)
	}
	// On AWS the default is by now a newer version, which may have more keys.
	mayBeNewer := name == defaultAddonVersion(addon, minor(c.Version)).Name
	for _, key := range reading.Undefined {
		if mayBeNewer && !key.Misspelt {
			s.ledger.Add(unjudged.Addon, "the value %s of %s, which its schema lacked on %s", key.Place, addon.Name, offer.Known().Date)
		} else {
			reading.Errors = append(reading.Errors, key.Place+": is not defined in the schema and the schema does not allow additional properties")
		}
	}
	if len(reading.Errors) > 0 {
		return invalidParameter(refusal+"Json schema validation failed with error: [%s]", strings.Join(reading.Errors, ", "))
	}
	for _, place := range reading.Unchecked {
		s.ledger.Add(unjudged.Addon, "all that the schema of %s %s asks of the value %s", addon.Name, name, place)
	}
	return nil
}
