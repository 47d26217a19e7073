nodeGroups:
  general:
    instanceTypes: [m7i.large]
    min: 2
    nodeRepair: true
    repairOverrides:
      - {condition: NetworkingReady, reason: InterfaceNotUp, waitMinutes: 30, action: replace}
