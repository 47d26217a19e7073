# An object of each kind that the add-ons bring, on a first deploy.
{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: own}, spec: {selfSigned: {}}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: own}, spec: {controllerName: example.com/own}}
---
{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: own, namespace: argocd}, spec: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: shared}
spec: {storageClassName: efs, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
