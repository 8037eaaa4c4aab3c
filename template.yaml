AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: GTA7 City behind a Function URL. The steps are in docs/guides/deploying.md.

Parameters:
  MagicWord:
    Type: String
    NoEcho: true
    Default: ""
    Description: GTA7_MAGIC_WORD. Without it the keeper's tools are closed.
  Secret:
    Type: String
    NoEcho: true
    Default: ""
    AllowedPattern: ^(.{32,})?$
    ConstraintDescription: must be empty or have 32 characters or more
    Description: GTA7_SECRET. It signs sign-in tokens and encrypts private data on GitHub.
  GitHubToken:
    Type: String
    NoEcho: true
    Default: ""
    Description: GTA7_GITHUB_TOKEN, to store in a GitHub repository.
  GitHubRepo:
    Type: String
    Default: ""
    AllowedPattern: ^([\w.-]+/[\w.-]+)?$
    ConstraintDescription: must be empty or owner/name
    Description: GTA7_GITHUB_REPO, as owner/name.
  DatabaseUrl:
    Type: String
    NoEcho: true
    Default: ""
    Description: DATABASE_URL, to store in Postgres.

Resources:
  City:
    Type: AWS::Serverless::Function
    Metadata:
      SkipBuild: true
    Properties:
      CodeUri: build/lambda.zip
      Handler: api.index.handler
      Runtime: python3.12
      Architectures: [x86_64]
      MemorySize: 1769 # One whole vCPU, which is what a cold start waits for.
      Timeout: 120
      FunctionUrlConfig:
        AuthType: NONE # Connectors cannot sign AWS requests. The app guards the keeper's tools itself.
      LoggingConfig:
        LogGroup: !Ref Logs
      Environment:
        Variables: # A blank variable is an unset one. Add any other setting here.
          GTA7_MAGIC_WORD: !Ref MagicWord
          GTA7_SECRET: !Ref Secret
          GTA7_GITHUB_TOKEN: !Ref GitHubToken
          GTA7_GITHUB_REPO: !Ref GitHubRepo
          DATABASE_URL: !Ref DatabaseUrl

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

Outputs:
  CityPage:
    Value: !GetAtt CityUrl.FunctionUrl
  McpAddress:
    Value: !Sub ${CityUrl.FunctionUrl}mcp
