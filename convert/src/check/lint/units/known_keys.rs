//! The keys of each section: all that any release of systemd from 239 to 262 takes.
//!
//! They come from its src/core/load-fragment-gperf.gperf.in, which keeps keys that have lost their effect. Each list is sorted.

/// The lists that together hold the keys of `section`.
pub(super) fn of(section: &str) -> &'static [&'static [&'static str]] {
    match section {
        "Unit" => &[UNIT],
        "Install" => &[INSTALL],
        "Service" => &[SERVICE, EXEC, KILL, CGROUP],
        "Socket" => &[SOCKET, EXEC, KILL, CGROUP],
        "Mount" => &[MOUNT, EXEC, KILL, CGROUP],
        "Swap" => &[SWAP, EXEC, KILL, CGROUP],
        "Scope" => &[SCOPE, KILL, CGROUP],
        "Slice" => &[SLICE, CGROUP],
        "Automount" => &[AUTOMOUNT],
        "Timer" => &[TIMER],
        "Path" => &[PATH],
        _ => &[],
    }
}

pub(super) fn has(section: &str, key: &str) -> bool {
    // Most keys differ in their first letter, which is quicker to compare.
    let order = |known: &&str| {
        known.bytes().next().cmp(&key.bytes().next()).then_with(|| (*known).cmp(key))
    };
    of(section).iter().any(|keys| keys.binary_search_by(order).is_ok())
}

#[rustfmt::skip]
const UNIT: &[&str] = &[
    "After", "AllowIsolate", "AssertACPower", "AssertArchitecture", "AssertCPUFeature", "AssertCPUPressure",
    "AssertCPUs", "AssertCapability", "AssertControlGroupController", "AssertCredential", "AssertDirectoryNotEmpty",
    "AssertEnvironment", "AssertFileIsExecutable", "AssertFileNotEmpty", "AssertFirstBoot", "AssertFraction",
    "AssertGroup", "AssertHost", "AssertIOPressure", "AssertKernelCommandLine", "AssertKernelModuleLoaded",
    "AssertKernelVersion", "AssertMachineTag", "AssertMemory", "AssertMemoryPressure", "AssertNeedsUpdate",
    "AssertNull", "AssertOSRelease", "AssertPathExists", "AssertPathExistsGlob", "AssertPathIsDirectory",
    "AssertPathIsEncrypted", "AssertPathIsMountPoint", "AssertPathIsReadWrite", "AssertPathIsSocket",
    "AssertPathIsSymbolicLink", "AssertSecurity", "AssertUser", "AssertVersion", "AssertVirtualization", "Before",
    "BindTo", "BindsTo", "CollectMode", "ConditionACPower", "ConditionArchitecture", "ConditionCPUFeature",
    "ConditionCPUPressure", "ConditionCPUs", "ConditionCapability", "ConditionControlGroupController",
    "ConditionCredential", "ConditionDirectoryNotEmpty", "ConditionEnvironment", "ConditionFileIsExecutable",
    "ConditionFileNotEmpty", "ConditionFirmware", "ConditionFirstBoot", "ConditionFraction", "ConditionGroup",
    "ConditionHost", "ConditionIOPressure", "ConditionKernelCommandLine", "ConditionKernelModuleLoaded",
    "ConditionKernelVersion", "ConditionMachineTag", "ConditionMemory", "ConditionMemoryPressure",
    "ConditionNeedsUpdate", "ConditionNull", "ConditionOSRelease", "ConditionPathExists", "ConditionPathExistsGlob",
    "ConditionPathIsDirectory", "ConditionPathIsEncrypted", "ConditionPathIsMountPoint", "ConditionPathIsReadWrite",
    "ConditionPathIsSocket", "ConditionPathIsSymbolicLink", "ConditionSecurity", "ConditionUser", "ConditionVersion",
    "ConditionVirtualization", "Conflicts", "DefaultDependencies", "Description", "Documentation", "FailureAction",
    "FailureActionExitStatus", "IgnoreOnIsolate", "IgnoreOnSnapshot", "JobRunningTimeoutSec", "JobTimeoutAction",
    "JobTimeoutRebootArgument", "JobTimeoutSec", "JoinsNamespaceOf", "OnFailure", "OnFailureIsolate",
    "OnFailureJobMode", "OnSuccess", "OnSuccessJobMode", "PartOf", "PropagateReloadFrom", "PropagateReloadTo",
    "PropagatesReloadTo", "PropagatesStopTo", "RebootArgument", "RefuseManualStart", "RefuseManualStop",
    "ReloadPropagatedFrom", "Requires", "RequiresMountsFor", "RequiresOverridable", "Requisite", "RequisiteOverridable",
    "SourcePath", "StartLimitAction", "StartLimitBurst", "StartLimitInterval", "StartLimitIntervalSec",
    "StopPropagatedFrom", "StopWhenUnneeded", "SuccessAction", "SuccessActionExitStatus", "SurviveFinalKillSignal",
    "Upholds", "Wants", "WantsMountsFor",
];

#[rustfmt::skip]
const INSTALL: &[&str] = &[
    "Alias", "Also", "DefaultInstance", "RequiredBy", "UpheldBy", "WantedBy",
];

#[rustfmt::skip]
const SERVICE: &[&str] = &[
    "BusName", "BusPolicy", "ExecCondition", "ExecReload", "ExecReloadPost", "ExecStart", "ExecStartPost",
    "ExecStartPre", "ExecStop", "ExecStopPost", "ExitType", "FailureAction", "FileDescriptorStoreMax",
    "FileDescriptorStorePreserve", "GuessMainPID", "LUOSession", "NonBlocking", "NotifyAccess", "OOMPolicy", "OpenFile",
    "PIDFile", "PermissionsStartOnly", "RebootArgument", "RefreshOnReload", "ReloadSignal", "RemainAfterExit",
    "Restart", "RestartForceExitStatus", "RestartMaxDelaySec", "RestartMode", "RestartPreventExitStatus",
    "RestartRandomizedDelaySec", "RestartSec", "RestartSteps", "RootDirectoryStartOnly", "RuntimeMaxSec",
    "RuntimeRandomizedExtraSec", "Sockets", "StartLimitAction", "StartLimitBurst", "StartLimitInterval",
    "SuccessExitStatus", "SysVStartPriority", "TimeoutAbortSec", "TimeoutSec", "TimeoutStartFailureMode",
    "TimeoutStartSec", "TimeoutStopFailureMode", "TimeoutStopSec", "Type", "USBFunctionDescriptors",
    "USBFunctionStrings", "WatchdogSec",
];

#[rustfmt::skip]
const SOCKET: &[&str] = &[
    "Accept", "AcceptFileDescriptors", "Backlog", "BindIPv6Only", "BindToDevice", "Broadcast", "DeferAcceptSec",
    "DeferTrigger", "DeferTriggerMaxSec", "DirectoryMode", "ExecStartPost", "ExecStartPre", "ExecStopPost",
    "ExecStopPre", "FileDescriptorName", "FlushPending", "FreeBind", "IPTOS", "IPTTL", "KeepAlive",
    "KeepAliveIntervalSec", "KeepAliveProbes", "KeepAliveTimeSec", "ListenDatagram", "ListenFIFO", "ListenMessageQueue",
    "ListenNetlink", "ListenSequentialPacket", "ListenSpecial", "ListenStream", "ListenUSBFunction", "Mark",
    "MaxConnections", "MaxConnectionsPerSource", "MessageQueueMaxMessages", "MessageQueueMessageSize", "NoDelay",
    "PassCredentials", "PassFileDescriptorsToExec", "PassPIDFD", "PassPacketInfo", "PassSecurity", "PipeSize",
    "PollLimitBurst", "PollLimitIntervalSec", "Priority", "ReceiveBuffer", "RemoveOnStop", "ReusePort",
    "SELinuxContextFromNet", "SendBuffer", "Service", "SmackLabel", "SmackLabelIPIn", "SmackLabelIPOut", "SocketGroup",
    "SocketMode", "SocketProtocol", "SocketUser", "Symlinks", "TCPCongestion", "TimeoutSec", "Timestamping",
    "Transparent", "TriggerLimitBurst", "TriggerLimitIntervalSec", "Writable", "XAttrAccept", "XAttrEntryPoint",
    "XAttrListen",
];

#[rustfmt::skip]
const MOUNT: &[&str] = &[
    "DirectoryMode", "ForceUnmount", "LazyUnmount", "Options", "ReadWriteOnly", "SloppyOptions", "TimeoutSec", "Type",
    "What", "Where",
];

#[rustfmt::skip]
const AUTOMOUNT: &[&str] = &[
    "DirectoryMode", "ExtraOptions", "TimeoutIdleSec", "Where",
];

#[rustfmt::skip]
const SWAP: &[&str] = &[
    "Options", "Priority", "TimeoutSec", "What",
];

#[rustfmt::skip]
const TIMER: &[&str] = &[
    "AccuracySec", "DeferReactivation", "FixedRandomDelay", "OnActiveSec", "OnBootSec", "OnCalendar", "OnClockChange",
    "OnStartupSec", "OnTimezoneChange", "OnUnitActiveSec", "OnUnitInactiveSec", "Persistent", "RandomizedDelaySec",
    "RandomizedOffsetSec", "RemainAfterElapse", "Unit", "WakeSystem",
];

#[rustfmt::skip]
const PATH: &[&str] = &[
    "DirectoryMode", "DirectoryNotEmpty", "MakeDirectory", "PathChanged", "PathExists", "PathExistsGlob",
    "PathModified", "TriggerLimitBurst", "TriggerLimitIntervalSec", "Unit",
];

#[rustfmt::skip]
const SLICE: &[&str] = &[
    "ActivatingConcurrencyMax", "ConcurrencyHardMax", "ConcurrencySoftMax",
];

#[rustfmt::skip]
const SCOPE: &[&str] = &[
    "OOMPolicy", "RuntimeMaxSec", "RuntimeRandomizedExtraSec", "TimeoutStopSec",
];

#[rustfmt::skip]
const EXEC: &[&str] = &[
    "AmbientCapabilities", "AppArmorProfile", "BPFDelegateAttachments", "BPFDelegateCommands", "BPFDelegateMaps",
    "BPFDelegatePrograms", "BindLogSockets", "BindPaths", "BindReadOnlyPaths", "CPUAffinity", "CPUSchedulingPolicy",
    "CPUSchedulingPriority", "CPUSchedulingResetOnFork", "CacheDirectory", "CacheDirectoryAccounting",
    "CacheDirectoryMode", "CacheDirectoryQuota", "Capabilities", "CapabilityBoundingSet", "ConfigurationDirectory",
    "ConfigurationDirectoryMode", "CoredumpFilter", "DelegateNamespaces", "DynamicUser", "Environment",
    "EnvironmentFile", "ExecPaths", "ExecSearchPath", "ExtensionDirectories", "ExtensionImagePolicy", "ExtensionImages",
    "Group", "IOSchedulingClass", "IOSchedulingPriority", "IPCNamespacePath", "IgnoreSIGPIPE", "ImportCredential",
    "InaccessibleDirectories", "InaccessiblePaths", "KeyringMode", "LimitAS", "LimitCORE", "LimitCPU", "LimitDATA",
    "LimitFSIZE", "LimitLOCKS", "LimitMEMLOCK", "LimitMSGQUEUE", "LimitNICE", "LimitNOFILE", "LimitNPROC", "LimitRSS",
    "LimitRTPRIO", "LimitRTTIME", "LimitSIGPENDING", "LimitSTACK", "LoadCredential", "LoadCredentialEncrypted",
    "LockPersonality", "LogExtraFields", "LogFilterPatterns", "LogLevelMax", "LogNamespace", "LogRateLimitBurst",
    "LogRateLimitIntervalSec", "LogsDirectory", "LogsDirectoryAccounting", "LogsDirectoryMode", "LogsDirectoryQuota",
    "MemoryDenyWriteExecute", "MemoryKSM", "MemoryTHP", "MountAPIVFS", "MountFlags", "MountImagePolicy", "MountImages",
    "NUMAMask", "NUMAPolicy", "NetworkNamespacePath", "Nice", "NoExecPaths", "NoNewPrivileges", "OOMScoreAdjust",
    "PAMName", "PassEnvironment", "Personality", "PrivateBPF", "PrivateDevices", "PrivateIPC", "PrivateMounts",
    "PrivateNetwork", "PrivatePIDs", "PrivateTmp", "PrivateUsers", "ProcSubset", "ProtectClock", "ProtectControlGroups",
    "ProtectHome", "ProtectHostname", "ProtectKernelLogs", "ProtectKernelModules", "ProtectKernelTunables",
    "ProtectProc", "ProtectSystem", "ReadOnlyDirectories", "ReadOnlyPaths", "ReadWriteDirectories", "ReadWritePaths",
    "RemoveIPC", "RestrictAddressFamilies", "RestrictFileSystems", "RestrictNamespaces", "RestrictRealtime",
    "RestrictSUIDSGID", "RootDirectory", "RootEphemeral", "RootHash", "RootHashSignature", "RootImage",
    "RootImageOptions", "RootImagePolicy", "RootMStack", "RootVerity", "RuntimeDirectory", "RuntimeDirectoryMode",
    "RuntimeDirectoryPreserve", "SELinuxContext", "SecureBits", "SetCredential", "SetCredentialEncrypted",
    "SetLoginEnvironment", "SmackProcessLabel", "StandardError", "StandardInput", "StandardInputData",
    "StandardInputText", "StandardOutput", "StateDirectory", "StateDirectoryAccounting", "StateDirectoryMode",
    "StateDirectoryQuota", "SupplementaryGroups", "SyslogFacility", "SyslogIdentifier", "SyslogLevel",
    "SyslogLevelPrefix", "SystemCallArchitectures", "SystemCallErrorNumber", "SystemCallFilter", "SystemCallLog",
    "TTYColumns", "TTYPath", "TTYReset", "TTYRows", "TTYVHangup", "TTYVTDisallocate", "TemporaryFileSystem",
    "TimeoutCleanSec", "TimerSlackNSec", "UMask", "UnsetEnvironment", "User", "UserNamespacePath", "UtmpIdentifier",
    "UtmpMode", "WorkingDirectory",
];

#[rustfmt::skip]
const KILL: &[&str] = &[
    "FinalKillSignal", "KillMode", "KillSignal", "RestartKillSignal", "SendSIGHUP", "SendSIGKILL", "WatchdogSignal",
];

#[rustfmt::skip]
const CGROUP: &[&str] = &[
    "AllowedCPUs", "AllowedMemoryNodes", "BPFProgram", "BindNetworkInterface", "BlockIOAccounting",
    "BlockIODeviceWeight", "BlockIOReadBandwidth", "BlockIOWeight", "BlockIOWriteBandwidth", "CPUAccounting",
    "CPUPressureThresholdSec", "CPUPressureWatch", "CPUQuota", "CPUQuotaPeriodSec", "CPUSetPartition", "CPUShares",
    "CPUWeight", "CoredumpReceive", "DefaultMemoryLow", "DefaultMemoryMin", "DefaultStartupMemoryLow", "Delegate",
    "DelegateSubgroup", "DeviceAllow", "DevicePolicy", "DisableControllers", "IOAccounting", "IODeviceLatencyTargetSec",
    "IODeviceWeight", "IOPressureThresholdSec", "IOPressureWatch", "IOReadBandwidthMax", "IOReadIOPSMax", "IOWeight",
    "IOWriteBandwidthMax", "IOWriteIOPSMax", "IPAccounting", "IPAddressAllow", "IPAddressDeny", "IPEgressFilterPath",
    "IPIngressFilterPath", "ManagedOOMMemoryPressure", "ManagedOOMMemoryPressureDurationSec",
    "ManagedOOMMemoryPressureLimit", "ManagedOOMMemoryPressureLimitPercent", "ManagedOOMPreference", "ManagedOOMSwap",
    "MemoryAccounting", "MemoryHigh", "MemoryLimit", "MemoryLow", "MemoryMax", "MemoryMin",
    "MemoryPressureThresholdSec", "MemoryPressureWatch", "MemorySwapMax", "MemoryZSwapMax", "MemoryZSwapWriteback",
    "NFTSet", "NetClass", "OOMRules", "RestrictNetworkInterfaces", "Slice", "SocketBindAllow", "SocketBindDeny",
    "StartupAllowedCPUs", "StartupAllowedMemoryNodes", "StartupBlockIOWeight", "StartupCPUShares", "StartupCPUWeight",
    "StartupIOWeight", "StartupMemoryHigh", "StartupMemoryLow", "StartupMemoryMax", "StartupMemorySwapMax",
    "StartupMemoryZSwapMax", "TasksAccounting", "TasksMax",
];
