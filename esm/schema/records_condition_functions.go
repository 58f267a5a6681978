package schema

// functionRun is some of the functions that a condition can call, and the games that have them under these numbers.
// The list is in the notation of [node.enum]. Brackets hold the kinds of a function's parameters: a record type, or
// a word that [parameterKinds] explains.
type functionRun struct {
	games games
	list  string
}

var gameFunctions = []functionRun{
	{all, `
		1=GetDistance(ref) 5=GetLocked GetPos(axis) 8=GetAngle(axis) 10=GetStartingPos(axis) GetStartingAngle(axis)
		GetSecondsPassed 18=GetCurrentTime 24=GetScale 32=GetInSameCell(ref) 35=GetDisabled 39=GetDisease
		41=GetClothingValue SameFaction(ref) SameRace(ref) SameSex(ref) GetDetected(ref) GetDead GetItemCount(form)
		GetGold GetSleeping GetTalkedToPC 56=GetQuestRunning(QUST) 58=GetStage(QUST) GetStageDone(QUST,int)
		GetFactionRankDifference(FACT,ref) GetAlarmed IsRaining GetAttacked GetIsCreature GetLockLevel
		GetShouldAttack(ref) GetInCell(CELL) GetIsClass(CLAS) GetIsRace(RACE) GetIsSex(sex) GetInFaction(FACT)
		GetIsID(form) GetFactionRank(FACT) GetGlobalValue(GLOB) IsSnowing 77=GetRandomPercent 80=GetLevel
		84=GetDeadCount(form) 91=GetIsAlerted 99=GetHeadingAngle(ref) 102=IsTorchOut IsShieldOut 106=IsFacingUp
		GetKnockedState GetWeaponAnimType 111=IsWaiting IsIdlePlaying 122=GetCrime(ref,crime) 125=IsGuard
		133=SameFactionAsPC SameRaceAsPC SameSexAsPC GetIsReference(ref) 141=IsTalking 143=GetCurrentAIProcedure
		GetTrespassWarningLevel IsTrespassing IsInMyOwnedCell GetWindSpeed GetCurrentWeatherPercent
		GetIsCurrentWeather(WTHR) IsContinuingPackagePCNear 153=CanHaveFlames HasFlames 157=GetOpenState
		159=GetSitting 161=GetIsCurrentPackage(PACK) IsCurrentFurnitureRef(ref) IsCurrentFurnitureObj(form)
		170=GetDayOfWeek 172=GetTalkedToPCParam(ref) 175=IsPCSleeping IsPCAMurderer 182=GetEquipped(form)
		185=IsSwimming 190=GetAmountSoldStolen 193=GetPCExpelled(FACT) 195=GetPCFactionMurder(FACT)
		199=GetPCFactionAttack(FACT) 203=GetDestroyed 214=HasMagicEffect(MGEF) 223=IsSpellTarget(magic)
		225=GetPersuasionNumber 228=GetIsClassDefault(CLAS) GetClassDefaultMatch GetInCellParam(CELL,ref)
		237=GetIsGhost 242=GetUnconscious 244=GetRestrained 246=GetIsUsedItem(form) GetIsUsedItemType(int)
		254=GetIsPlayableRace GetOffersServicesNow 265=IsTimePassing IsPleasant IsCloudy 278=IsOwner(owner)
		280=IsCellOwner(CELL,owner) 282=IsHorseStolen 285=IsLeftUp IsSneaking IsRunning 300=IsInInterior
		306=IsActorUsingATorch 309=IsXBox GetInWorldspace(WRLD) 312=GetPCMiscStat(int) 314=IsActorAVictim
		GetTotalPersuasionNumber 318=GetIdleDoneOnce 320=GetNoRumors 332=IsInDangerousWater
		338=GetIgnoreFriendlyHits 353=IsActor IsEssential 358=IsPlayerMovingIntoNewSpace 361=GetTimeDead`},

	{before(starfield), `27=GetLineOfSight(ref) 36=MenuMode(int) 110=GetCurrentAIPackage`},

	{before(fo4), `
		14=GetActorValue(value) 53=GetScriptVariable(ref,variable) 79=GetQuestVariable(QUST,variable)
		129=GetPCIsClass(CLAS) GetPCIsRace(RACE) GetPCIsSex(sex) GetPCInFaction(FACT) 142=GetWalkSpeed
		277=GetBaseActorValue(value)`},

	{before(skyrim), `
		40=GetVampire 76=GetDisposition(ref) 81=GetArmorRating 101=IsWeaponOut 128=GetFatiguePercentage
		160=GetFurnitureMarkerID 180=GetDetectionLevel(ref) 258=GetUsedItemLevel GetUsedItemActivate 264=GetBarterGold
		274=GetArmorRatingUpperBody 289=IsInCombat 313=IsActorEvil 323=WhichServiceMenu 327=IsRidingHorse
		339=IsPlayersLastRiddenHorse 362=GetPlayerHasLastRiddenHorse`},

	{oblivion, `
		98=GetPlayerControlsDisabled 104=IsYielding 109=GetWeaponSkillType 116=GetCrimeGold 127=CanPayCrimeGold
		171=IsPlayerInJail 197=GetPCFactionSteal(FACT) 201=GetPCFactionSubmitAuthority(FACT) 215=GetDoorDefaultOpen
		224=GetIsPlayerBirthsign(BSGN) 227=HasVampireFed 249=GetPCFame 251=GetPCInfamy 288=GetFriendHit(ref)
		305=GetInvestmentGold 329=IsTurnArrest 365=GetPlayerInSEWorld`},

	{since(fo3), `
		25=IsMoving IsTurning 98=GetPlayerControlsDisabled(int,int) 109=IsWeaponSkillType(value)
		118=GetActorAggroRadiusViolated 123=IsGreetingPlayer 192=GetIgnoreCrime 197=GetPCEnemyofFaction(FACT)
		215=GetDefaultOpen 224=GetVATSMode 227=GetCannibal 235=GetVatsTargetHeight 288=GetFriendHit 304=IsWaterObject
		365=IsChild 367=GetLastPlayerAction IsPlayerActionActive(int) 370=IsTalkingActivatorActor(ref)
		372=IsInList(FLST)`},

	{fallouts | skyrims | fo4, `127=HasBeenEaten`},

	{fallouts | skyrims, `219=GetAnimAction`},

	{fallouts, `
		116=GetMinorCrimeCount GetMajorCrimeCount 226=GetSandman 382=GetHasNote(NOTE) 391=GetHitLocation IsPC1stPerson
		397=GetCauseofDeath IsLimbGone(int) IsWeaponInList(FLST) 403=HasFriendDisposition
		408=GetVATSValue(vats,vats-value) IsKiller(ref) IsKillerObject(FLST) GetFactionCombatReaction(FACT,FACT)
		415=Exists(ref) GetGroupMemberCount GetGroupTargetCount 427=GetIsVoiceType(VTYP) GetPlantedExplosive
		430=IsActorTalkingThroughActivator GetHealthPercentage 433=GetIsObjectType(int) 435=GetDialogueEmotion
		GetDialogueEmotionValue 438=GetIsCreatureType(int) 446=GetInZone(ECZN) 450=GetFactionRelation(ref)
		IsLastIdlePlayed(IDLE) 454=GetPlayerTeammate GetPlayerTeammateCount 459=GetActorCrimePlayerEnemy
		GetActorFactionPlayerEnemy 464=IsPlayerGrabbedRef(ref) 471=GetDestructionStage 474=GetIsAlignment(alignment)
		478=GetThreatRatio(ref) 480=GetIsUsedItemEquipType(int) 489=GetConcussed 492=GetMapMarkerVisible
		495=GetPermanentActorValue(value) GetKillingBlowLimb 500=GetWeaponHealthPerc 503=GetRadiationLevel
		510=GetLastHitCritical 515=IsCombatTarget(ref) 518=GetVATSRightAreaFree(ref) GetVATSLeftAreaFree(ref)
		GetVATSBackAreaFree(ref) GetVATSFrontAreaFree(ref) GetIsLockBroken IsPS3 IsWin32
		GetVATSRightTargetVisible(ref) GetVATSLeftTargetVisible(ref) GetVATSBackTargetVisible(ref)
		GetVATSFrontTargetVisible(ref) 531=IsInCriticalStage(critical-stage) 533=GetXPForNextLevel
		546=GetQuestCompleted(QUST) 550=IsGoreDisabled 555=GetSpellUsageNum(magic) 557=GetActorsInHigh HasLoaded3D`},

	{fo3, `449=HasPerk(PERK)`},

	{fnv, `
		420=GetObjectiveCompleted(QUST,int) GetObjectiveDisplayed(QUST,int) 449=HasPerk(PERK,int)
		462=IsPlayerTagSkill(value) 573=GetReputation(REPU,int) GetReputationPct(REPU,int)
		GetReputationThreshold(REPU,int) 586=IsHardcore 601=GetForceHitReaction 607=ChallengeLocked(CHAL)
		610=GetCasinoWinningStage(CSNO) 612=PlayerInRegion(REGN) 614=GetChallengeCompleted(CHAL) 619=IsAlwaysHardcore`},

	{since(skyrim), `
		0=GetWantBlocking 81=IsRotating 101=IsWeaponMagicOut 116=IsIntimidatedbyPlayer IsPlayerInRegion(REGN)
		128=GetStaminaPercentage 152=GetIsCrimeFaction(FACT) 226=GetVampireFeed 248=IsScenePlaying(SCEN)
		IsInDialogueWithPlayer 258=HasAssociationType(ref,ASTP) HasFamilyRelationship(ref)
		261=HasParentRelationship(ref) IsWarningAbout(FLST) IsWeaponOut HasSpell(magic) 274=IsSmallBump
		289=IsInCombat(int) 305=GetPlayerAction 313=GetPairedAnimation 323=GetCombatState
		325=GetWithinPackageLocation(input) 327=IsRidingMount 329=IsFleeing 339=IsPlayersLastRiddenMount
		362=HasLinkedRef(KYWD) 366=GetStolenItemValueNoCrime(FACT) 373=GetStolenItemValue(FACT)
		375=GetCrimeGoldViolent(FACT) GetCrimeGoldNonviolent(FACT) 390=GetHitLocation IsPC1stPerson
		398=IsWeaponInList(FLST) 402=IsBribedbyPlayer GetRelationshipRank(ref) 408=IsKiller(ref)
		410=GetFactionCombatReaction(FACT,FACT) 414=Exists(ref) GetGroupMemberCount GetGroupTargetCount
		426=GetIsVoiceType(VTYP) GetPlantedExplosive 429=IsScenePackageRunning GetHealthPercentage
		432=GetIsObjectType(int) 437=GetIsCreatureType(int) 446=GetVelocity(axis) GetGraphVariableFloat(text)
		449=GetFactionRelation(ref) IsLastIdlePlayed(IDLE) 453=GetPlayerTeammate GetPlayerTeammateCount
		458=GetActorCrimePlayerEnemy GetCrimeGold(FACT) 463=IsPlayerGrabbedRef(ref) 465=GetKeywordItemCount(KYWD)
		470=GetDestructionStage 473=GetIsAlignment(alignment) 476=IsProtected GetThreatRatio(ref)
		479=GetIsUsedItemEquipType(EQUP) 487=IsCarryable GetConcussed 491=GetMapMarkerVisible 493=PlayerKnows(form)
		499=GetDaysInJail EPAlchemyGetMakingPoison EPAlchemyEffectHasKeyword(KYWD) 503=GetAllowWorldInteractions
		508=GetLastHitCritical 513=IsCombatTarget(ref) 515=GetVATSRightAreaFree(ref) GetVATSLeftAreaFree(ref)
		GetVATSBackAreaFree(ref) GetVATSFrontAreaFree(ref) 522=GetVATSRightTargetVisible(ref)
		GetVATSLeftTargetVisible(ref) GetVATSBackTargetVisible(ref) GetVATSFrontTargetVisible(ref)
		528=IsInCriticalStage(critical-stage) 530=GetXPForNextLevel 533=GetInfamy(FACT) GetInfamyViolent(FACT)
		GetInfamyNonViolent(FACT) 543=GetQuestCompleted(QUST) 547=IsGoreDisabled 550=IsSceneActionComplete(SCEN,int)
		554=GetActorsInHigh HasLoaded3D 560=HasKeyword(KYWD) HasRefType(LCRT) LocationHasKeyword(KYWD)
		LocationHasRefType(LCRT) 565=GetIsEditorLocation(LCTN) GetIsAliasRef(alias) 568=IsSprinting IsBlocking
		HasEquippedSpell(hand) GetCurrentCastingType(hand) GetCurrentDeliveryType(hand) 574=GetAttackState
		576=GetEventData(event,form) IsCloserToAThanB(ref,ref) 580=IsBleedingOut 584=GetRelativeAngle(ref,axis)
		589=GetMovementDirection IsInScene GetRefTypeDeadCount(LCTN,LCRT) GetRefTypeAliveCount(LCTN,LCRT)
		594=GetIsFlying IsCurrentSpell(magic,hand) SpellHasKeyword(hand,KYWD) GetEquippedItemType(hand)
		602=IsWardState(ward) 606=GetKeywordDataForLocation(LCTN,KYWD) 608=GetKeywordDataForAlias(alias,KYWD)
		611=IsNullPackageData(input) GetNumericPackageData(input) 615=GetHighestRelationshipRank
		GetLowestRelationshipRank HasAssociationTypeAny(ASTP) HasFamilyRelationshipAny GetPathingTargetOffset(axis)
		GetPathingTargetAngleOffset(axis) GetPathingTargetSpeed GetPathingTargetSpeedAngle(axis) GetMovementSpeed
		GetInContainer(ref) IsLocationLoaded(LCTN) 627=IsDualCasting 629=GetVMQuestVariable(QUST,text) 632=IsCasting
		GetFlyingState 635=IsInFavorState HasTwoHandedWeaponEquipped 638=IsInFriendStateWithPlayer
		GetWithinDistance(ref,float) 641=IsUnique GetLastBumpDirection 645=GetIsInjured GetIsCrashLandRequest
		GetIsHastyLandRequest 650=IsLinkedTo(ref,KYWD) GetKeywordDataForCurrentLocation(KYWD)
		GetInSharedCrimeFaction(ref) 654=GetBribeSuccess GetIntimidateSuccess GetArrestedState GetArrestingActor
		672=IsAttacking IsPowerAttacking IsLastHostileActor GetGraphVariableInt(text) 678=ShouldAttackKill(ref)
		682=WornHasKeyword(KYWD) GetPathingCurrentSpeed GetPathingCurrentSpeedAngle(axis)
		693=EPMagic_SpellHasKeyword(KYWD) GetNoBleedoutRecovery 696=EPMagic_SpellHasSkill(value) IsAttackType(KYWD)
		IsAllowedToFly 700=IsCommandedActor IsStaggered IsRecoiling 704=IsPathing GetShouldHelp(ref)
		HasBoundWeaponEquipped(hand) GetCombatTargetHasKeyword(KYWD) 709=GetCombatGroupMemberCount IsIgnoringCombat
		GetLightLevel 713=SpellHasCastingPerk(PERK) IsBeingRidden IsUndead GetRealHoursPassed 718=IsUnlockedDoor
		IsHostileToActor(ref) GetTargetHeight(ref) IsPoison WornApparelHasKeywordCount(KYWD) GetItemHealthPercent
		EffectWasDualCast 726=DoesNotExist`},

	{skyrims | fo4, `
		250=GetLocationCleared(LCTN) 396=GetCauseofDeath IsLimbGone(int) 407=GetVATSValue(vats,vats-value)
		409=IsKillerObject(FLST) 445=GetInZone(ECZN) 495=GetKillingBlowLimb 520=IsPS3 552=GetSpellUsageNum(magic)
		598=GetLocationAliasCleared(alias) 699=HasMagicEffectKeyword(KYWD)`},

	{skyrims, `
		180=HasSameEditorLocAsRef(ref,KYWD) HasSameEditorLocAsRefAlias(alias,KYWD) 359=GetInCurrentLoc(LCTN)
		GetInCurrentLocAlias(alias) 378=HasShout(SHOU) 381=GetHasNote(int) 434=GetDialogueEmotion
		GetDialogueEmotionValue 444=GetInCurrentLocFormList(FLST) 448=HasPerk(PERK,int)
		494=GetPermanentActorValue(value) 497=CanPayCrimeGold 519=GetLockIsBroken 521=IsWin32
		567=GetIsEditorLocAlias(alias) 579=GetEquippedShout(SHOU) 600=GetLocAliasRefTypeDeadCount(alias,LCRT)
		GetLocAliasRefTypeAliveCount(alias,LCRT) 603=IsInSameCurrentLocAsRef(ref,KYWD)
		IsInSameCurrentLocAsRefAlias(alias,KYWD) LocAliasIsLocation(alias,LCTN) 610=LocAliasHasKeyword(alias,KYWD)
		613=IsFurnitureAnimType(posture) IsFurnitureEntryType(side) 626=IsLocAliasLoaded(alias)
		630=GetVMScriptVariable(ref,text) IsEnteringInteractionQuick 637=IsExitingInstant
		640=GetActorValuePercent(value) 644=IsInFurnitureState(posture) 659=EPTemperingItemIsEnchanted
		EPTemperingItemHasKeyword(KYWD) 664=GetReplacedItemType(hand) 676=GetCurrentShoutVariation
		680=GetActivatorHeight EPMagic_IsAdvanceSkill(value) 691=EPModSkillUsage_AdvanceObjectHasKeyword(KYWD)
		EPModSkillUsage_IsAdvanceAction(skill-use) 703=IsExitingInteractionQuick 725=GetKnockedStateEnum
		730=IsOnFlyingMount CanFlyHere IsFlyingMountPatrolQueud IsFlyingMountFastTravelling IsOverEncumbered
		GetActorWarmth`},

	{since(fo4), `
		14=GetValue(value) 79=WouldBeStealing(ref) 129=HasBeenRead GetDying GetSceneActionPercent(SCEN,int)
		WouldRefuseCommand(ref) 142=GetComponentCount(form) 180=HasSameEditorLocationAsRef(ref,KYWD)
		HasSameEditorLocationAsRefAlias(alias,KYWD) 231=GetPlayerDialogueInput 277=GetBaseValue(value)
		378=IsOwnedBy(ref) 380=GetCommandDistance GetCommandLocationDistance 434=PlayerVisualDetection
		PlayerAudioDetection 438=HasKey(ref) 444=GetInCurrentLocationFormList(FLST) 448=HasPerk(PERK)
		483=GetPlayerActivated 485=GetFullyEnabledActorsInHigh 494=GetPermanentValue(value) 497=CanPayCrimeGold(FACT)
		511=LastCrippledCondition(value) HasSharedPowerGrid(ref) 519=GetIsLockBroken 521=IsWindowsPC
		536=GetTypeCommandPerforming 567=GetIsEditorLocationAlias(alias) 578=LevelMinusPCLevel
		600=GetLocationAliasRefTypeDeadCount(alias,LCRT) GetLocationAliasRefTypeAliveCount(alias,LCRT)
		603=IsInSameCurrentLocationAsRef(ref,KYWD) 605=LocationAliasIsLocation(alias,LCTN)
		610=LocationAliasHasKeyword(alias,KYWD) 613=IsPlayerRadioOn GetPlayerRadioFrequency
		626=IsLocationAliasLoaded(alias) 630=GetCombatAudioDetection GetCombatVisualDetection
		640=GetValuePercent(value) 644=GetInfoChallangeSuccess 659=HasVMScript(text) GetVMScriptVariable(text,text)
		GetWorkshopResourceDamage(value) 664=HasValidRumorTopic(QUST) 680=GetActivationHeight
		691=GetWorkshopObjectCount(form) 703=HasScopeWeaponEquipped 725=GetKnockStateEnum 729=GetActorStance
		734=CanProduceForWorkshop CanFlyHere EPIsDamageType(DMGT) 738=GetActorGunState GetVoiceLineLength
		741=ObjectTemplateItem_HasKeyword(KYWD) ObjectTemplateItem_HasUniqueKeyword(KYWD) ObjectTemplateItem_GetLevel
		MovementIdleMatches(int,int) GetActionData GetActionDataShort(int) GetActionDataByte(int)
		GetActionDataFlag(int) ModdedItemHasKeyword(KYWD) GetAngryWithPlayer IsCameraUnderWater
		753=IsActorRefOwner(ref) HasActorRefOwner(ref) 756=GetLoadedAmmoCount IsTimeSpanSunrise IsTimeSpanMorning
		IsTimeSpanAfternoon IsTimeSpanEvening IsTimeSpanSunset IsTimeSpanNight IsTimeSpanMidnight IsTimeSpanAnyDay
		IsTimeSpanAnyNight CurrentFurnitureHasKeyword(KYWD) GetWeaponEquipIndex 769=IsOverEncumbered
		IsPackageRequestingBlockedIdles GetActionDataInt GetVATSRightMinusLeftAreaFree(ref) GetInIronSights(ref)
		GetActorStaggerDirection GetActorStaggerMagnitude WornCoversBipedSlot(int) GetInventoryValue
		IsPlayerInConversation IsInDialogueCamera IsMyDialogueTargetPlayer IsMyDialogueTargetActor
		GetMyDialogueTargetDistance IsSeatOccupied(KYWD) IsPlayerRiding IsTryingEventCamera UseLeftSideCamera
		GetNoteType LocationHasPlayerOwnedWorkshop IsStartingAction IsMidAction IsWeaponChargeAttack IsInWorkshopMode
		IsWeaponChargingHoldAttack IsEncounterAbovePlayerLevel IsMeleeAttacking GetVATSQueuedTargetsUnique
		798=IsPowered GetTransmitterDistance GetCameraPlaybackTime IsInWater GetWithinActivateDistance(ref)
		IsUnderWater IsInSameSpace(ref) LocationAllowsReset GetVATSBackRightAreaFree(ref) GetVATSBackLeftAreaFree(ref)
		GetVATSBackRightTargetVisible(ref) GetVATSBackLeftTargetVisible(ref) GetVATSTargetLimbVisible(ref)
		IsPlayerListening(float) GetPathingRequestedQuickTurn EPIsCalculatingBaseDamage GetReanimating`},

	{fo4, `
		359=GetInCurrentLocation(LCTN) GetInCurrentLocationAlias(alias) 439=IsFurnitureEntryType(form)
		506=DialogueGetAv(value) DialogueHasPerk(PERK) 510=DialogueGetItemCount(form)
		544=GetSpeechChallengeSuccessLevel 604=IsInSameCurrentLocationAsRefAlias(alias,KYWD)
		637=IsFurnitureExitType(form) 728=GetPlayerWalkAwayFromDialogueScene 797=GetCurrentLocationCleared
		817=IsInRobotWorkbench`},

	{starfield, `
		27=GetLineOfSight(ref,int) 36=MenuPaused 38=GetCameraShipSize 110=GetDistanceFromCelestialBody(PNDT,int)
		250=GetLocationExplored(LCTN) 276=AnimAction_EffectHasKeyword(KYWD) 359=GetIsCurrentLocation(LCTN)
		GetIsCurrentLocationAlias(alias) 396=GetCauseofDeath(int) 406=GetStrongestEnemyHasKeyword(KYWD)
		GetVATSValue(int,int) 409=IsPlayerInShipTargetingMode 411=IsShipTargetInShipTargetingMode
		431=GetActiveBoostDuration 439=IsFurnitureEntryType(int) 445=GetInZone(LCTN) 490=GetBiomeScanPercent
		495=EPMagic_EffectIsDetrimental 507=GetPerkRank(PERK) 544=GetSpeechChallengeSuccessScene
		598=GetLocationAliasExplored(alias) 604=IsInSameCurrentLocationAsAlias(alias,KYWD)
		637=IsFurnitureExitType(int) 676=GetDockerOrientation 681=SSLPI_ReplacePayloadHasKeyword(KYWD)
		699=HasMagicEffectOrSpellKeyword(KYWD) 728=GetSpeechChallengeSuccessGame 730=SpeechScenarioHasKeyword(KYWD)
		737=IsCurrentSpeechChallengeObject(SPCH) 797=GetCurrentLocationExplored 815=GetCombatDialogueDataInt IsDocked
		IsDockedWith(ref) GetLastDialogueCameraHasKeyword(KYWD) GetActionDataForm(form) IsInSpace
		822=GetSpaceship(ref) ShipContainsRef(ref) IsInSpaceship ShipHasActorInPilotSeat
		ActorPackageHasRandomConversationsFlagOn GetActorInShipPilotSeat(ref) IsSpaceship GetInAcousticSpace(ASPC)
		CurrentShipLanded IsDockedAsChild PlayerHailResponse IsHerdLeader(ref) HasHerdLeader(ref)
		836=GetPlayerHomeSpaceShip IsTrueForConditionForm(CNDF) GetNumElementsInRefCollection(alias)
		GetCurrentWeatherHasKeyword(KYWD) IsSnappedTo(ref,STMP) HasKeywordOnNode(KYWD) HasKeywordOnStacked(KYWD)
		HasVisualDetection(ref) HasSoundDetection(ref) IsSuppressed IsSpaceshipEngineDestroyed IsLanded
		IsSpaceshipShieldsDestroyed IsSpaceshipGravDriveDestroyed GetNumberOfSpaceshipWeaponsDestroyed
		GetIsCurrentLocationExact(LCTN) GetIsEditorLocationExact(LCTN) IsInThreatBackdown IsInsidePrimitive(KYWD)
		GetCameraActorCount GetIsCurrentLocationAliasExact(alias) IsJailInSystem BodyHasKeyword(KYWD)
		BiomeHasKeyword(KYWD) SystemHasKeyword(KYWD) GetDistanceFromLocationWithKeyword(KYWD) GetPlanetVisited
		IsLocalDay SpeechChallengePreviousSceneHasKeyword(KYWD) GetBiomeMaskValue(int,int) BodyIsType(KYWD)
		BodyIsAtmosphereType(KYWD) BodyIsTemperatureType(KYWD) GetBodyTemperature GetBodyPressure GetBodyGravity
		GetBodySurveyPercent IsPlayerLoitering IsResearchComplete(RSPJ) BodyIsPlanetTraitKnown(KYWD)
		HasPerkCategory(int) HasPerkSkillGroup(int,int) CountAquiredPerkRanksByType(int,int) IsScanned
		IsScannableKeywordRevealed(KYWD) IsMyVictim(ref,int) GetResourceScarcity CheckContrabandStatus(int)
		886=IsPlayerSpaceFarTravelling IsPlayerSpaceFarTravelDeparture IsPlayerSpaceFarTravelArrival
		BiomeHasWeather(WTHR) 891=GetSystemSurveyPercent SystemBodyHasKeyword(KYWD) 894=GetShipGroupThreatRatio(ref)
		IsOnGrazingTerrain GetDistanceGalacticParsec(ref) GetDistanceGalacticMegaMeter(ref)
		GetShipToShipGroupThreatRatio(ref) GetGroupMembersInRadiusCount(GLOB) GetShipPiracyValue(ref)
		GetDistanceFromCelestialBodyAliasParsecs(alias) GetDistanceFromCelestialBodyAliasMegaMeters(alias)
		904=IsInsidePrimitiveTopAndBottom(KYWD) GetPlayerBountyCrimeFaction(FACT) GetIsFloating
		LocationOrParentHasKeyword(KYWD) IsCelestialBodyScanned 912=IsActorReactionInCooldown(int)
		916=BiomeSupportsCreature(form) 919=EPMagic_SpellHasMagicEffect(MGEF) 921=IsFacingActor(ref)
		IsSameVoiceType(ref) GetValueCurrentLocation(value) IsBoostPackActive GetTimeSinceLastBoostPackEnded
		EPGetLastCombatHitCritical EPGetLastCombatHitKill EPGetLastCombatHitGunBash
		EPIsLastCombatHitLimbInCategory(int) IsEditorLocationInsidePrimitive(KYWD) GetIsPronoun(pronoun)
		GetDistanceGalacticLightYears(ref) GetDistanceFromCelestialBodyAliasLightyears(alias) IsOnPlayerHomeSpaceShip
		EPMagic_EffectHasKeyword(KYWD) EPMagic_SpellIs(magic) IsPlayerSteadyingWeapon ResourceVeinHasKeyword(KYWD)
		GetLastCombatHitActorConsecutiveHits GetCurrentAndLastWeatherHaveKeyword(KYWD)
		IsPCEquippedWeaponNthAttack(int) GetWaterDepth AreHostileActorsNear GetPlayerGravityScale IsInSameGroup(ref)
		IsBoostPackHovering GetUsedWeightCapacityConditionFunction 949=BodyHasResource(IRES,int) GetPCIsReloading
		ActorExposedToSky 954=GetQuestStarting(QUST) BodyHasResourceWithKeyword(KYWD,int) 957=GetShipReactorClass
		ShipReactorHasClassKeyword(KYWD) 960=EPIsResistanceActorValue(value) GetGamePlayOptionCurrentValue(GPOF)
		965=IsInVehicle AreVehiclesUnlocked`},
}

// extenderFunctions are those that the script extenders and their plugins add.
var extenderFunctions = []functionRun{
	{oblivion, `
		1107=IsAmmo(int) 1122=HasSpell(magic) 1124=IsClassSkill(value,CLAS) 1884=GetPCTrainingSessionsUsed(PACK)
		2213=GetPackageOffersServices(PACK) GetPackageMustReachLocation(PACK) GetPackageMustComplete(PACK)
		GetPackageLockDoorsAtStart(PACK) GetPackageLockDoorsAtEnd(PACK) GetPackageLockDoorsAtLocation(PACK)
		GetPackageUnlockDoorsAtStart(PACK) GetPackageUnlockDoorsAtEnd(PACK) GetPackageUnlockDoorsAtLocation(PACK)
		GetPackageContinueIfPCNear(PACK) GetPackageOncePerDay(PACK) GetPackageSkipFalloutBehavior(PACK)
		GetPackageAlwaysRun(PACK) GetPackageAlwaysSneak(PACK) GetPackageAllowSwimming(PACK) GetPackageAllowFalls(PACK)
		GetPackageArmorUnequipped(PACK) GetPackageWeaponsUnequipped(PACK) GetPackageDefensiveCombat(PACK)
		GetPackageUseHorse(PACK) GetPackageNoIdleAnims(PACK) 2571=GetBaseAV3(value) 2573=IsNaked(int) 2578=IsDiseased`},

	{fo3, `
		1024=GetFOSEVersion GetFOSERevision 1028=GetWeight(form) 1082=IsKeyPressed(int) 1165=GetWeaponHasScope(form)
		IsControlPressed(int) 1213=GetFOSEBeta`},

	{skyrims, `1024=GetSKSEVersion GetSKSEVersionMinor GetSKSEVersionBeta GetSKSERelease ClearInvalidRegistrations`},

	{fnv, `
		1024=GetNVSEVersion GetNVSERevision GetNVSEBeta 1028=GetWeight(form) GetHealth(form) GetValue(form)
		1034=GetType(form) 1036=GetEquipType(form) 1038=GetWeaponClipRounds(form) GetAttackDamage(form)
		GetWeaponType(form) GetWeaponMinSpread(form) GetWeaponSpread(form) 1044=GetWeaponSightFOV(form)
		GetWeaponMinRange(form) GetWeaponMaxRange(form) GetWeaponAmmoUse(form) GetWeaponActionPoints(form)
		GetWeaponCritDamage(form) GetWeaponCritChance(form) 1052=GetWeaponFireRate(form) GetWeaponAnimAttackMult(form)
		GetWeaponRumbleLeftMotor(form) GetWeaponRumbleRightMotor(form) GetWeaponRumbleDuration(form)
		GetWeaponRumbleWavelength(form) GetWeaponAnimShotsPerSec(form) GetWeaponAnimReloadTime(form)
		GetWeaponAnimJamTime(form) GetWeaponSkill(form) GetWeaponResistType(form) GetWeaponFireDelayMin(form)
		GetWeaponFireDelayMax(form) GetWeaponAnimMult(form) GetWeaponReach(form) GetWeaponIsAutomatic(form)
		GetWeaponHandGrip(form) GetWeaponReloadAnim(form) GetWeaponBaseVATSChance(form) GetWeaponAttackAnimation(form)
		GetWeaponNumProjectiles(form) GetWeaponAimArc(form) GetWeaponLimbDamageMult(form) GetWeaponSightUsage(form)
		GetWeaponHasScope(form) 1089=ListGetFormIndex(FLST,form) 1098=GetEquippedCurrentHealth(int) 1102=GetNumItems
		1105=GetCurrentHealth 1107=IsKeyPressed(int,int) 1131=IsControlPressed(int) 1144=GetArmorAR(form)
		IsPowerArmor(form) 1148=IsQuestItem(form) 1203=GetArmorDT(form) 1212=GetWeaponRequiredStrength(form)
		GetWeaponRequiredSkill(form) 1218=GetAmmoSpeed(form) GetAmmoConsumedPercent(form)
		1254=GetWeaponLongBursts(form) 1256=GetWeaponFlags1(form) GetWeaponFlags2(form) 1266=GetEquippedWeaponModFlags
		1271=HasOwnership(ref) IsOwned(ref) 1274=GetDialogueTarget(ref) GetDialogueSubject(ref)
		GetDialogueSpeaker(ref) 1278=GetAgeClass(form) 1286=GetTokenValue(form) 1288=GetTokenRef(form)
		1291=GetPaired(form,form) GetRespawn(form) 1294=GetPermanent(ref) 1297=IsRefInList(FLST,form)
		1301=GetPackageCount(ref) 1440=IsPlayerSwimming GetTFC 1475=GetPerkRank(PERK,ref) GetAltPerkRank(PERK,ref)
		1541=GetActorFIKstatus 1587=GetWeaponRegenRate(form) 1590=CallFunctionCond(FLST,int) 1623=HasAmmoEquipped(form)
		GetEquippedWeaponCanUseAmmo(form) IsEquippedAmmoInList(FLST) GetEquippedWeaponUsesAmmoList(FLST)
		1631=GetWeaponCanUseAmmo(form,form) 4352=GetExtendedActorVariable(form) GetBaseExtendedActorVariable(form)
		4355=GetModExtendedActorVariable(form) 4420=NX_GetEVFl 4426=NX_GetQVEVFl(QUST,int) 4612=IsButtonPressed(int)
		GetLeftStickX GetLeftStickY GetRightStickX GetRightStickY GetLeftTrigger GetRightTrigger
		4708=GetArmorClass(form) IsRaceInList(FLST) 4758=IsButtonDisabled(int) 4761=IsButtonHeld(int)
		4774=IsTriggerDisabled(int) 4777=IsTriggerHeld(int) 4822=GetReferenceFlag(int) 4832=GetDistance2D(ref)
		GetDistance3D(ref) 4843=PlayerHasKey 4897=ActorHasEffect(MGEF) 5637=GetIsPoisoned
		5708=IsEquippedWeaponSilenced IsEquippedWeaponScoped 5884=IsPCInCombat 5894=GetEncumbranceRate
		5947=GetActorLightAmount 5951=GetGameDifficulty 5962=GetPCDetectionState 5969=GetPipboyRadio 5993=IsAttacking
		GetPCUsingScope 6010=GetPCUsingIronSights 6012=GetRadiationLevelAlt IsInWater 6058=GetAlwaysRun GetAutoMove
		6061=GetIsRagdolled 6065=AuxVarGetFltCond(QUST,int) 6069=IsInAir 6073=GetHasContactType(int)
		6124=IsSpellTargetAlt(magic) 6167=IsIdlePlayingEx(form) 6186=IsInCharGen 6192=GetWaterImmersionPerc
		6204=IsFleeing 6217=GetTargetUnreachable 6268=IsInKillCam 6301=IsStickDisabled(int) 6317=GetHardcoreTracking
		6321=GetNoteRead(NOTE) 6361=GetInFactionList(FLST) 6368=GetGroundMaterial 6391=EquippedWeaponHasModType(int)
		6426=IsSpellTargetList(FLST) 6462=HasKeywordCond(int) 8501=GetBaseScale 8549=GetQuestFailed(QUST)
		8623=GetLocationSpecificLoadScreensOnly 8684=GetPlayerCamFOV(int) 8692=AudioMarkerGetController
		8701=AudioMarkerGetCurrent 8706=GameGetSecondsPassed 9732=GetQuestCompletedAlt(QUST) 9753=GetArmorARAlt(ARMO)
		10247=TTW_GetEquippedWeaponSkill 10648=IsPlayerOverencumbered 10758=SUPGetConditionVarFloat(int)
		11414=GetPlayerCanPickpocketEquippedItems GetPCHasSleepWaitOverride 11419=GetNumActorsInRangeFromRef(float,int)
		GetNumCombatActorsFromActor(float,int) IsWeaponMelee(WEAP) IsEquippedWeaponMelee IsWeaponRanged(WEAP)
		IsEquippedWeaponRanged GetChallengeProgress(CHAL) ConditionPrint 11428=GetNumQueuedCornerMessages
		GetCreatureTurningSpeed(form) 11431=GetCreatureFootWeight(form) 11438=IsAnimPlayingExCond(int,int)
		GetNumCompassHostiles(float,int) 11459=PlayerHasNightVisionActive PlayerIsDrinkingPlacedWater 11462=IsNight
		IsLimbCrippled(int,int) GetNumCrippledLimbs(int) GetCrippledLimbsAsBitMask(int)
		GetNumBrokenEquippedItems(float,int) GetEquippedItemsAsBitMask GetEquippedWeaponType
		GetBaseEquippedWeight(float,int) GetCalculatedEquippedWeight(float,int) GetCalculatedMaxCarryWeight
		11482=IsReferenceCloned 11484=IsTemporaryReference GetPCHasScriptedFastTravelOverride GetPCCanFastTravel
		GetWeaponHasFlag(int,WEAP) GetActorHasBaseFlag(int,form) 11493=GetCalculatedSkillPoints(int)
		11496=GetCalculatedPerkPoints(int) 11509=GetActorValueDamage(value) 11524=GetItemCanHaveHealth
		11557=GetCalculatedItemValue(int,form) 11580=GetIsPlayerOverencumbered(int) 11604=GetIsActivationPromptShown
		GetHitLocationLingering 11611=GetVATSTargetable 11615=IsPlayerLookingAround 11617=IsActorInvisibleToPlayer`},
}
